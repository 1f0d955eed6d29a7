# Snakemake also finds this by itself, through the `profiles` link beside the Snakefile.
cores: all
keep-going: true
rerun-incomplete: true
nolock: true  # Each run has a lock of its own, which a killed process does not leave behind.
scheduler: greedy
quiet: [reason, host]
force-use-threads: true  # Or each plan would be written by a Snakemake of its own.
