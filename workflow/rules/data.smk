rule data:
    """Make an experiment's cases: problems with their constants, and the runs' parameters."""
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
