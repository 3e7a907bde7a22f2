rule own_report:
    """Report on the `conjecture` or the `claim_file` of the config."""
    input:
        runs=lambda wildcards: runs_of(study.own.id),
        finds=lambda wildcards: finds_of(study.own.id),
        verdict=lambda wildcards: verdicts_of([study.own]),
    output:
        directory(RESULTS / "reports/own"),
    log:
        LOGS / "reports/own.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        claim=lambda wildcards: study.own.id,
        finds=lambda wildcards, input: optional("--finds", input.finds),
        config=lambda wildcards: claim_config(study.own.id, "claims", "medium"),
        fingerprint=of_all_code("own_report"),
    shell:
        "sgdcheck job own_report {params.claim} --runs {input.runs}{params.finds}"
        " --verdict {input.verdict} --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule data_report:
    """Judge the theorems on a data set of the config, and rank the schedules."""
    input:
        problem=rules.read.output.problem,
        runs=lambda w: expand(
            rules.solve.output.runs, experiment=[f"{w.dataset}.{part}" for part in study.on_data]
        ),
    output:
        directory(RESULTS / "reports/data-{dataset}"),
    log:
        LOGS / "reports/data-{dataset}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=lambda w: study.settings(f"{w.dataset}.", None, "claims", "medium"),
        fingerprint=of_all_code("data_report"),
    shell:
        "sgdcheck job data_report {wildcards.dataset} --cases {input.problem} --runs {input.runs}"
        " --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
