CHAPTERS = {}
for entry in study.chosen:
    CHAPTERS.setdefault(entry.chapter, []).append(entry)


rule judge:
    """Measure the hard cases, hold all runs against each statement, and pick its figure's numbers."""
    input:
        code=lambda wildcards: code(*papers_of(CHAPTERS[wildcards.chapter])),
        runs=runs_of,
        hard_cases=lambda wildcards: declarable(hard_cases_of(wildcards)),
    output:
        directory(SITE.parent / "judged/{chapter}"),
    log:
        SITE_LOGS.parent / "judge/{chapter}.log",
    cache: CACHED
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        claims=lambda wildcards: [entry.id for entry in CHAPTERS[wildcards.chapter]],
        config=settings(),
        code=lambda w: digest(*papers_of(CHAPTERS[w.chapter]), script="judge.py"),
        hard_cases=lambda w: sources.digest(p for p in hard_cases_of(w) if RESULTS not in p.parents),
    script:
        "../scripts/judge.py"


# A rule's outputs cannot depend on a wildcard's value, so each chapter has a rule.
for chapter, entries in CHAPTERS.items():

    rule:
        """Draw a chapter's figures from their numbers."""
        name:
            f"plot_{chapter.replace('-', '_')}"
        input:
            code=code("library"),
            judged=expand(rules.judge.output, chapter=chapter),
        output:
            [figure_files(entry.stem, bool(entry.declared.figure.table)) for entry in entries],
        log:
            SITE_LOGS / f"plot/{chapter}.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=20,
        params:
            medium=config["medium"],
            code=digest("library", script="plot.py"),
        script:
            "../scripts/plot.py"
