from sgdcheck.report.readme import gallery_pages

# All that decides which figures and pages there are.
SITE_CONFIG = settings(
    "claims", "medium", "constant_vs_piecewise", "gd_vs_adagrad", "sgd_vs_ghadimi_lan"
)


rule gallery:
    """Gather the verdicts and the figures, and write the tables and pages."""
    input:
        code=code("library"),
        entries=[f"{RESULTS}/verdicts/{Path(stem).name}.json" for stem in study.stems],
        figures=expand(f"{SITE}/figures/{{stem}}.{{kind}}", stem=study.stems, kind=["png", "csv"]),
    output:
        provenance=report(f"{SITE}/provenance.json", category="Verdicts and provenance"),
        verdicts=report(f"{SITE}/figures/verdicts.csv", category="Verdicts and provenance"),
        claims=SITE / "figures/claims.json",
        tables=expand(f"{SITE}/figures/{{name}}.csv", name=["cases", "audit", "constants"]),
        gallery=[SITE / "figures" / page for page in gallery_pages(study.stems)],
        pages=[SITE / "docs" / name for name in study.pages],
    log:
        SITE_LOGS / "gallery.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=SITE_CONFIG,
        code=digest("library", script="gallery.py"),
    script:
        "../scripts/gallery.py"


rule notebook:
    """Fill a notebook's text in from the results, and execute it."""
    input:
        code=code("library"),
        source=lambda wildcards: declarable([NOTEBOOK_SOURCES / f"{wildcards.notebook}.py"]),
        claims=rules.gallery.output.claims,
        figures=rules.gallery.output.provenance,
    output:
        SITE / "notebooks/{notebook}.ipynb",
    log:
        SITE_LOGS / "notebook/{notebook}.log",
    # Those that search take longest, and so start first.
    priority: lambda w: int(".judge(" in (NOTEBOOK_SOURCES / f"{w.notebook}.py").read_text("utf-8"))
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        source=lambda wildcards: str(NOTEBOOK_SOURCES / f"{wildcards.notebook}.py"),
        code=digest("library", script="notebook.py"),
        sources=lambda wildcards: sources.digest([NOTEBOOK_SOURCES / f"{wildcards.notebook}.py"]),
    script:
        "../scripts/notebook.py"
