rule assemble:
    """Gather the figures, and write the tables and pages."""
    input:
        checked(
            "assemble",
            lambda w: [
                *map(layout.judged, layout.chapters),
                *map(layout.drawn, layout.chapters),
                *layout.paper_data,
            ],
        ),
    output:
        report(ASSEMBLED, category="Verdicts and provenance"),
        [
            report(
                f"{SITE}/figures/{entry.chapter}/{entry.id}.png",
                caption=os.path.abspath(f"{SITE}/captions/{entry.id}.rst"),
                category=f"{list(CHAPTERS).index(entry.chapter) + 1}. {CHAPTERS[entry.chapter]}",
                labels={"claim": entry.id},
            )
            for entry in layout.chosen
        ],
        report(f"{SITE}/figures/verdicts.csv", category="Verdicts and provenance"),
    log:
        f"{VIEW}/logs/assemble.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        order=lambda wildcards: layout.assemble_order(),
    shell:
        JOB


rule notebook:
    """Execute a notebook on the results."""
    input:
        checked("notebook", lambda w: [ASSEMBLED]),
    output:
        f"{VIEW}/notebooks/{{name}}.ipynb",
    log:
        f"{VIEW}/logs/notebook/{{name}}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        order=lambda wildcards: layout.notebook_order(wildcards.name),
    shell:
        JOB


rule user_report:
    """Write the verdicts and the report on a user's data, bound or claim."""
    input:
        checked(
            "user_report",
            lambda w: [layout.judged(w.group), layout.drawn(w.group), *layout.problems(w.group)],
        ),
    output:
        directory(REPORT),
    log:
        f"{BASE}/logs/report/{{group}}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        order=lambda wildcards: layout.report_order(),
    shell:
        JOB


if layout.config.is_reference:

    rule publish:
        """Copy the results to where they are committed."""
        input:
            checked("publish", lambda w: [ASSEMBLED, *NOTEBOOKS]),
        output:
            PUBLISHED,
            layout.published,
        log:
            f"{VIEW}/logs/publish.log",
        localrule: True
        threads: 1
        resources:
            mem_mb=500,
            runtime=5,
        params:
            order=lambda wildcards: layout.publish_order(),
        shell:
            JOB


rule check:
    """Fail if a verdict is not the expected one, once the tables are written."""
    input:
        checked("check", lambda w: [ASSEMBLED] + [PUBLISHED] * layout.config.is_reference),
    output:
        CHECKED,
    log:
        f"{VIEW}/logs/check.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        order=lambda wildcards: layout.site_order("check"),
    shell:
        JOB


rule verify:
    """Rebuild apart from figures/, and name whatever differs from it."""
    input:
        ASSEMBLED,
        NOTEBOOKS,
    log:
        f"{VIEW}/logs/verify.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        order=lambda wildcards: layout.site_order("verify"),
    shell:
        JOB
