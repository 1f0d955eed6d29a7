# For `snakemake --workflow-profile slurm` and `abebench run --executor slurm`.
# The Snakefile gives each job its resources. A site's own options go in a --profile.
executor: slurm
jobs: 100
keep-going: true
rerun-incomplete: true
nolock: true
scheduler: greedy
quiet: [reason, host]
force-use-threads: true
retries: 2
latency-wait: 60
slurm-requeue: true  # After pre-emption, or the loss of a node.
slurm-jobname-prefix: abebench
slurm-pass-command-as-script: true  # Its other way evaluates each path twice.
