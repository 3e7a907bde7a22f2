rule shard:
    """Run one share of a setting's replicates."""
    input:
        checked("shard", lambda w: [layout.data(w.unit)]),
    output:
        with_receipt(f"{BASE}/shards/{{unit}}/{{shard}}-of-{layout.config.shards}"),
    log:
        f"{BASE}/logs/shard/{{unit}}/{{shard}}.log",
    cache: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        order=lambda wildcards: layout.solve_order(wildcards.unit, wildcards.shard),
    shell:
        JOB


rule solve:
    """Run the solvers and the exact moments, or merge their shards. No bound is known here."""
    input:
        checked("solve", lambda w: [layout.data(w.unit), *layout.shards(w.unit)]),
    output:
        with_receipt(f"{BASE}/runs/{{unit}}"),
    log:
        f"{BASE}/logs/solve/{{unit}}.log",
    cache: True
    priority: 1
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        order=lambda wildcards: layout.solve_order(wildcards.unit),
    shell:
        JOB
