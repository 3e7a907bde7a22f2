rule shard:
    """Run one share of an experiment's replicates, if the config has `shards`."""
    input:
        cases=rules.data.output.cases,
    output:
        cacheable(RESULTS / "shards/{experiment}/{shard}", "records"),
    log:
        LOGS / "shard/{experiment}/{shard}.log",
    cache: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        config=experiment_config,
        fingerprint=solve_fingerprint,
    shell:
        "sgdcheck job solve {wildcards.experiment} --shard {wildcards.shard} --cases {input.cases}"
        " --out {output.records}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule solve:
    """Run the solvers and the exact moments, or merge their shards. No bound is known here."""
    input:
        cases=rules.data.output.cases,
        shards=shards_of,
    output:
        cacheable(RESULTS / "runs/{experiment}", "runs"),
    log:
        LOGS / "solve/{experiment}.log",
    cache: True
    priority: 2
    conda:
        ENVIRONMENT
    threads: threads_of
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        shards=lambda wildcards, input: optional("--shards", input.shards),
        config=experiment_config,
        fingerprint=solve_fingerprint,
    shell:
        "sgdcheck job solve {wildcards.experiment} --cases {input.cases}{params.shards}"
        " --out {output.runs}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
