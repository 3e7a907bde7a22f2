rule judge:
    """Compute a chapter's verdicts, and the numbers behind its figures."""
    input:
        checked("judge", lambda w: layout.runs(w.group) + layout.searches(w.group)),
    output:
        directory(layout.judged("{group}")),
    log:
        f"{VIEW}/logs/judge/{{group}}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        order=lambda wildcards: layout.judge_order(wildcards.group),
    shell:
        JOB
