rule search:
    """Look for a counterexample in the claim's class, and audit the bound if it stands."""
    input:
        runs=lambda wildcards: runs_of(wildcards.claim),
    output:
        finds=RESULTS / "searches/{claim}.npz",
    log:
        LOGS / "search/{claim}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_of
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        config=lambda wildcards: claim_config(wildcards.claim),
        fingerprint=search_fingerprint,
    shell:
        "sgdcheck job search {wildcards.claim} --runs {input.runs} --out {output.finds}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
