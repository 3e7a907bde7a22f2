rule data:
    """Make an experiment's cases: problems with their constants, and the runs' parameters."""
    input:
        claim_file=lambda wildcards: own_file(wildcards.experiment),
    output:
        cacheable(RESULTS / "data/{experiment}", "cases"),
    log:
        LOGS / "data/{experiment}.log",
    cache: True
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=experiment_config,
        fingerprint=data_fingerprint,
    shell:
        "sgdcheck job data {wildcards.experiment} --out {output.cases}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule read:
    """Read a data set of the config, and compute its constants."""
    input:
        files=lambda w: declarable(study.datasets[w.dataset].path, study.datasets[w.dataset].rhs),
    output:
        cacheable(RESULTS / "problems/{dataset}", "problem"),
    log:
        LOGS / "read/{dataset}.log",
    cache: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=lambda wildcards: study.settings(f"{wildcards.dataset}."),
        fingerprint=read_fingerprint,
    shell:
        "sgdcheck job read {wildcards.dataset} --out {output.problem}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
