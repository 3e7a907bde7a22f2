rule judge:
    """Hold the measurements against the statement, and give the verdict."""
    input:
        runs=lambda wildcards: runs_of(wildcards.claim),
        finds=lambda wildcards: finds_of(wildcards.claim),
    output:
        verdict=RESULTS / "verdicts/{claim}.json",
    log:
        LOGS / "judge/{claim}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        finds=lambda wildcards, input: optional("--finds", input.finds),
        config=lambda wildcards: claim_config(wildcards.claim),
        fingerprint=judge_fingerprint,
    shell:
        "sgdcheck job judge {wildcards.claim} --runs {input.runs}{params.finds}"
        " --out {output.verdict}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
