rule own_report:
    """Judge the `conjecture` or the `claim_file` of the config, as the commands do."""
    input:
        declarable(study.config.claim_file),
    output:
        RESULTS / "reports/own/provenance.json",
    log:
        LOGS / "reports/own.log",
    conda:
        ENVIRONMENT
    threads: threads_of
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        config=lambda w: study.settings("", None, "conjecture", "claim_file", "claims", "medium"),
        fingerprint=own_fingerprint,
    shell:
        "sgdcheck job own_report --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule data_report:
    """Rank the schedules on a data set of the config, and judge the theorems there."""
    input:
        lambda wildcards: declarable(*study.dataset(wildcards.dataset).data_files),
    output:
        RESULTS / "reports/data-{dataset}/provenance.json",
    log:
        LOGS / "reports/data-{dataset}.log",
    conda:
        ENVIRONMENT
    threads: threads_of
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        config=lambda wildcards: study.settings("", None, "datasets", "claims", "medium"),
        fingerprint=dataset_fingerprint,
    shell:
        "sgdcheck job data_report {wildcards.dataset} --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
