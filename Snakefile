# configs -> jobs -> driver (check, then time) -> records -> tables, figures, claims -> report
#
#     snakemake [--config preset=smoke paper=pre file=mine.yaml run=NAME]
#     snakemake paper-tables/smoke/pre/table7.csv
#
# Snakemake decides which jobs run, with two exceptions, both within the rule `measure`:
#
# - A point is no job. Its launches are interleaved with those of all other points, so that a busy
#   minute cannot fall on one point alone, and Snakemake cannot interleave jobs. So the rule keeps
#   its own cache of finished points, and a journal of launches from which a killed job goes on.
# - Records are no declared output, and a marker stands for them. Even under update(), Snakemake
#   deletes an output with --delete-all-output, or when a failed job has no backup to restore.

from abebench.workflow.rules import Rules

RUN = Rules(workflow, config)
FILES = RUN.declared


container: RUN.image


onstart:
    RUN.start()


onsuccess:
    RUN.finish()


# Snakemake brings a missing file back only if a target names it.
rule all:
    input:
        RUN.markers(),
        RUN.tables_and_figures,
        FILES.report,
        FILES.downloads,
        FILES.verdict,
    localrule: True


# Writes down what this call asks for: a plan for each experiment, the jobs of each batch, and the
# code's digests. RUN.inspect tells Snakemake which files of the run no longer agree with the call.
rule plan:
    input:
        RUN.inspect,
    output:
        update(f"{FILES.folder}/{{name}}.json"),
    log:
        FILES.log("{name}"),
    wildcard_constraints:
        name="(plans|jobs|software)/.+",
    priority: 3
    localrule: True
    message:
        "Writing {output}"
    run:
        RUN.write(output)


rule build:
    input:
        FILES.software("measure"),
    output:
        FILES.driver("{impl}"),
    log:
        FILES.log("build/{impl}"),
    priority: 3
    localrule: True
    threads: RUN.build_threads
    params:
        step=RUN.step,
    message:
        "Building {wildcards.impl}"
    shell:
        "{params.step} build {log:q} {output:q}"


# A batch is the tables that share points, under the name of the first. On a cluster, one job
# checks and measures each batch.
rule verify:
    input:
        RUN.drivers,
        FILES.software("measure"),
        jobs=FILES.jobs("{experiment}", "{table}"),
    output:
        FILES.verified("{experiment}", "{table}"),
    log:
        FILES.log("verify/{experiment}/{table}"),
    priority: 2
    group:
        "batch"
    resources:
        **RUN.resources(timed=False),
    params:
        step=RUN.step,
        tables=RUN.describe_job,
    message:
        "Checking {params.tables} against the Python model"
    shell:
        "{params.step} verify {log:q} {output:q} {input.jobs:q}"


# A timed job takes every core, or a node of its own, so that nothing else runs beside it.
# On one machine, a single job measures all batches.
rule measure:
    input:
        RUN.each_batch(FILES.verified),
        RUN.drivers,
        FILES.software("measure"),
        jobs=RUN.each_batch(FILES.jobs),
    output:
        FILES.measured("{experiment}", "{table}"),
    log:
        FILES.log("measure/{experiment}/{table}"),
    priority: 1  # The tables and figures come last, where they can share the machine.
    group:
        "batch"
    threads: RUN.measure_threads
    resources:
        **RUN.resources(timed=True),
    params:
        step=RUN.step,
        tables=RUN.describe_job,
    message:
        "Measuring {params.tables}"
    shell:
        "{params.step} measure {log:q} {output:q} {input.jobs:q}"


# One job for each experiment, because a job for each table would mostly start Python.
for (kind, experiment), paths in RUN.generated.items():

    rule:
        name:
            f"{kind}_{experiment}"
        input:
            RUN.markers(experiment),
            FILES.software("present"),
            plan=FILES.plan(experiment),
        output:
            [
                report(path, category=experiment, subcategory=kind)
                for path in paths
                if path.endswith((".csv", ".svg"))
            ],
            [path for path in paths if not path.endswith((".csv", ".svg"))],
        log:
            FILES.log(f"{kind}/{experiment}"),
        localrule: True
        params:
            step=RUN.step,
            kind=kind,
        message:
            f"Making the {kind} of {experiment}"
        shell:
            "{params.step} {params.kind} {log:q} {input.plan:q} {output:q}"


rule report:
    input:
        RUN.tables_and_figures,
        plans=RUN.plans,
    output:
        report(FILES.report, category="report"),
        directory(FILES.downloads),
    log:
        FILES.log("report"),
    localrule: True
    params:
        step=RUN.step,
    message:
        "Writing the report"
    shell:
        "{params.step} report {log:q} {input.plans:q}"


rule verdict:
    input:
        FILES.report,
        plans=RUN.plans,
    output:
        FILES.verdict,
    log:
        FILES.log("verdict"),
    retries: 0
    localrule: True
    params:
        step=RUN.step,
    message:
        "Looking for failed points"
    shell:
        "{params.step} verdict {log:q} {input.plans:q}"
