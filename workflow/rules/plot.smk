rule plot:
    """Draw a chapter's figures from their numbers."""
    input:
        checked("plot", lambda w: [layout.judged(w.group)]),
    output:
        directory(layout.drawn("{group}")),
    log:
        f"{VIEW}/logs/plot/{{group}}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        order=lambda wildcards: layout.plot_order(wildcards.group),
    shell:
        JOB
