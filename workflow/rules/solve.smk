rule shard:
    """Run one share of a setting's replicates."""
    input:
        lambda wildcards: layout.data(wildcards.unit),
    output:
        f"{BASE}/shards/{{unit}}/{{shard}}-of-{layout.config.shards}.pkl",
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
        lambda wildcards: layout.data(wildcards.unit),
        lambda wildcards: layout.shards(wildcards.unit),
    output:
        f"{BASE}/runs/{{unit}}.pkl",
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
