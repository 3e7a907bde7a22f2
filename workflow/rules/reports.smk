DATASETS = {entry["name"]: entry for entry in config["datasets"]}
REPORTS = [f"data-{name}" for name in DATASETS]
if config["conjecture"] or config["claim_file"]:
    REPORTS.append("own")


rule own_report:
    """Judge the `conjecture` or the `claim_file` of the config, as the commands do."""
    input:
        code=code("own"),
    output:
        directory(RESULTS / "judged-reports/own"),
    log:
        LOGS / "reports/own.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    threads: report_threads
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        config=settings("conjecture", "claim_file", "medium", claims=[]),
        code=digest("own", script="own_report.py"),
    script:
        "../scripts/own_report.py"


rule data_report:
    """Rank the schedules on a data set of the config, and judge the theorems there."""
    input:
        code=code("data-{dataset}"),
    output:
        directory(RESULTS / "judged-reports/data-{dataset}"),
    log:
        LOGS / "reports/data-{dataset}.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    threads: report_threads
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        config=lambda w: settings("medium", claims=[], datasets=[DATASETS[w.dataset]])(w),
        code=lambda wildcards: digest(f"data-{wildcards.dataset}", script="data_report.py"),
    script:
        "../scripts/data_report.py"


rule deliver_report:
    """Copy a report to where its reader may edit it, and add files of their own."""
    input:
        RESULTS / "judged-reports/{report}",
    output:
        RESULTS / "reports/{report}/provenance.json",
    log:
        LOGS / "reports/deliver-{report}.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/deliver_report.py"
