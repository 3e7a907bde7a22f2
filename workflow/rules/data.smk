rule data:
    """Make a setting's problems and compute their constants."""
    input:
        checked("data"),
    output:
        with_receipt(f"{BASE}/data/{{unit}}"),
    log:
        f"{BASE}/logs/data/{{unit}}.log",
    cache: True
    priority: 2
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        order=lambda wildcards: layout.data_order(wildcards.unit),
    shell:
        JOB


rule read:
    """Read a user's data set and compute its constants."""
    input:
        checked("read"),
    output:
        with_receipt(f"{BASE}/problems/{{name}}"),
    log:
        f"{BASE}/logs/read/{{name}}.log",
    cache: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        order=lambda wildcards: layout.read_order(wildcards.name),
    shell:
        JOB
