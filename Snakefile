# configs -> jobs -> driver (check, then time) -> records -> tables, figures, claims -> report
#
#     snakemake --cores all [--config preset=smoke paper=pre file=mine.yaml run=NAME]

from abebench.workflow.run import Run

RUN = Run.from_config(config, workflow.is_main_process, workflow.output_settings.dryrun)
FILES = RUN.files

# `step` stands for `python -m abebench.steps RUN`, in the Python that runs Snakemake.
shell.prefix(RUN.shell_prefix())


# On a cluster, these stay on the login node. The other two steps are one job for each
# batch: the tables that share points, under the name of the first.
localrules:
    all,
    build,
    tables,
    figures,
    report,
    verdict,


onstart:
    RUN.begin(workflow.dag_settings)


wildcard_constraints:
    experiment="[^/]+",
    table="[^/]+",


# Snakemake brings a missing file back only if a target names it.
rule all:
    input:
        RUN.all_measured(),
        RUN.all_outputs(),
        FILES.report,
        FILES.downloads,
        FILES.verdict,


rule build:
    output:
        FILES.driver("{impl}"),
    log:
        FILES.log("build/{impl}"),
    # Each build uses every core, but not all the time, so two run at once.
    priority: 3
    threads: 1 if RUN.cluster else max(workflow.cores // 2, 1)
    params:
        state=RUN.build_state,
    message:
        "Building {wildcards.impl}"
    shell:
        "step build {log:q} {wildcards.impl:q}"


rule verify:
    input:
        FILES.jobs("{experiment}", "{table}"),
        RUN.drivers,
        FILES.code("measure"),
    output:
        FILES.verified("{experiment}", "{table}"),
    log:
        FILES.log("verify/{experiment}/{table}"),
    priority: 2
    retries: RUN.retries
    group:
        "table"
    resources:
        **RUN.verify_resources(),
    params:
        tables=RUN.describe_job,
    message:
        "Checking {params.tables} against the Python model"
    shell:
        "step verify {log:q} {wildcards.experiment:q} {wildcards.table:q}"


# A timed job takes every core, or a node of its own, so that nothing else runs beside it.
# It writes the records of its tables, and measures only the points that the run still lacks.
rule measure:
    input:
        RUN.each_batch(FILES.jobs),
        RUN.each_batch(FILES.verified),
        RUN.drivers,
        FILES.code("measure"),
    output:
        FILES.measured("{experiment}", "{table}"),
    log:
        FILES.log("measure/{experiment}/{table}"),
    priority: 1  # The tables and figures come last, where they can share the machine.
    retries: RUN.retries
    group:
        "table"
    threads: RUN.threads if RUN.cluster else workflow.cores
    resources:
        **RUN.resources(),
    params:
        tables=RUN.describe_job,
        batches=RUN.batch_names,
    message:
        "Measuring {params.tables}"
    shell:
        "step measure {log:q} {wildcards.experiment:q} {wildcards.table:q} {params.batches:q}"


rule tables:
    input:
        FILES.plan("{experiment}"),
        RUN.measured,
        FILES.code("present"),
    output:
        report(
            directory(FILES.made("tables", "{experiment}")),
            patterns=["{name}.csv"],
            category="{experiment}",
            subcategory="tables",
        ),
    log:
        FILES.log("tables/{experiment}"),
    message:
        "Writing the tables of {wildcards.experiment}"
    shell:
        "step tables {log:q} {wildcards.experiment:q}"


rule figures:
    input:
        FILES.plan("{experiment}"),
        RUN.measured,
        FILES.code("present"),
    output:
        report(
            directory(FILES.made("figures", "{experiment}")),
            patterns=["{name}.svg"],
            category="{experiment}",
            subcategory="figures",
        ),
    log:
        FILES.log("figures/{experiment}"),
    message:
        "Drawing the figures of {wildcards.experiment}"
    shell:
        "step figures {log:q} {wildcards.experiment:q}"


rule report:
    input:
        RUN.each_experiment(FILES.plan),
        RUN.all_outputs(),
        RUN.all_measured(),
        FILES.code("present"),
    output:
        report(FILES.report, category="report"),
        directory(FILES.downloads),
    log:
        FILES.log("report"),
    params:
        experiments=list(RUN.experiments),
    message:
        "Writing the report"
    shell:
        "step report {log:q} {params.experiments:q}"


rule verdict:
    input:
        FILES.report,
        RUN.all_measured(),
    output:
        FILES.verdict,
    log:
        FILES.log("verdict"),
    params:
        experiments=list(RUN.experiments),
    message:
        "Looking for failed points"
    shell:
        "step verdict {log:q} {params.experiments:q}"
