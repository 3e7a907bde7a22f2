def papers_running(wildcards):
    entries = study.catalogue.entries.values()
    return papers_of(e for e in entries if e.declared.experiment.name == wildcards.experiment)


def shards_of(wildcards):
    shards = [f"{k}-of-{config['shards']}" for k in range(config["shards"]) if config["shards"] > 1]
    return expand(rules.shard.output, experiment=wildcards.experiment, shard=shards)


wildcard_constraints:
    experiment="|".join(study.catalogue.experiments),


rule shard:
    """Run one share of an experiment's replicates, if the config has `shards`."""
    input:
        code=lambda wildcards: code(*papers_running(wildcards)),
    output:
        RESULTS / "shards/{experiment}/{shard}.npz",
    log:
        LOGS / "shard/{experiment}/{shard}.log",
    cache: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        experiment="{experiment}",
        shard="{shard}",
        config=settings(),
        code=lambda wildcards: digest(*papers_running(wildcards)),
    script:
        "../scripts/shard.py"


rule solve:
    """Make an experiment's problems, and run its methods on them. No bound is known here."""
    input:
        code=lambda wildcards: code(*papers_running(wildcards)),
        shards=shards_of,
    output:
        multiext(f"{RESULTS}/runs/{{experiment}}", table=".csv", notes=".json"),
    log:
        LOGS / "solve/{experiment}.log",
    cache: True
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        experiment="{experiment}",
        config=settings(),
        code=lambda wildcards: digest(*papers_running(wildcards)),
    script:
        "../scripts/solve.py"
