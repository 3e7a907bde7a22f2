rule search:
    """Look for counterexamples, and audit the bounds that stand."""
    input:
        checked("search", lambda w: [f"{BASE}/runs/{w.unit}.pkl"]),
    output:
        f"{VIEW}/searches/{{unit}}.pkl",
    log:
        f"{VIEW}/logs/search/{{unit}}.log",
    priority: 1
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        order=lambda wildcards: layout.search_order(wildcards.unit),
    shell:
        JOB
