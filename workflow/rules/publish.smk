rule gallery:
    """Gather the verdicts and the figures, and write the tables and pages."""
    input:
        verdicts=verdicts_of(study.chosen),
        plots=plots_of(study.chosen),
    output:
        provenance=report(str(SITE / "provenance.json"), category="Verdicts and provenance"),
        verdicts=report(str(SITE / "figures/verdicts.csv"), category="Verdicts and provenance"),
        claims=SITE / "figures/claims.json",
        pages=[SITE / "figures/README.md", *(SITE / "docs" / name for name in study.pages)],
    log:
        SITE_LOGS / "gallery.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=lambda wildcards: SITE_CONFIG,
        fingerprint=of_all_code("gallery"),
    shell:
        "sgdcheck job gallery --out {output.provenance}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule notebook:
    """Execute a notebook. It waits for the gallery, but is rerun only for what it quotes."""
    input:
        source=lambda wildcards: declarable(NOTEBOOK_SOURCES / f"{wildcards.notebook}.py"),
        quoted=quoted_by,
        gallery=ancient(str(SITE / "figures/claims.json")),
    output:
        SITE / "notebooks/{notebook}.ipynb",
    log:
        SITE_LOGS / "notebook/{notebook}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        source=lambda wildcards: str(NOTEBOOK_SOURCES / f"{wildcards.notebook}.py"),
        config=lambda wildcards: SITE_CONFIG,
        fingerprint=notebook_fingerprint,
    shell:
        "sgdcheck job notebook --source {params.source:q} --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


# Only the default config writes to the committed folders.
if study.is_reference:

    rule publish:
        """Replace the committed files that differ from the rebuilt ones by more than rounding."""
        input:
            gallery=rules.gallery.output.claims,
            notebooks=expand(rules.notebook.output, notebook=NOTEBOOKS),
        output:
            record=update(RESULTS / "published.json"),
            tables=update(expand("figures/{name}", name=["verdicts.csv", "audit.csv", "README.md"])),
            figures=update(expand("figures/{e.stem}.{kind}", e=study.chosen, kind=["png", "csv"])),
            pages=update(expand("docs/{name}", name=study.pages)),
            notebooks=update(expand("notebooks/{name}.ipynb", name=NOTEBOOKS)),
        log:
            LOGS / "publish.log",
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=20,
        params:
            sources=lambda wildcards: [NOTEBOOK_SOURCES / f"{name}.py" for name in NOTEBOOKS],
            config=lambda wildcards: SITE_CONFIG,
            fingerprint=of_all_code("publish"),
        shell:
            "sgdcheck job publish --notebooks {input.notebooks} --source {params.sources:q}"
            " --out {output.record}"
            " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"

    rule publish_figure:
        """The same for one figure, when it alone is asked for."""
        input:
            verdict=rules.judge.output.verdict,
            plot=rules.plot.output.plot,
        output:
            record=RESULTS / "published-figures/{chapter}/{claim}.json",
            picture=update("figures/{chapter}/{claim}.png"),
            numbers=update("figures/{chapter}/{claim}.csv"),
        log:
            LOGS / "publish/{chapter}/{claim}.log",
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            config=lambda wildcards: SITE_CONFIG,
            fingerprint=lambda wildcards: fingerprint("publish_figure"),
        shell:
            "sgdcheck job publish_figure {wildcards.claim} --out {output.record}"
            " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"

    ruleorder: publish_figure > publish


rule check:
    """Fail if a verdict is not the expected one, once the tables are written."""
    input:
        gallery=rules.gallery.output.claims,
        published=rules.publish.output.record if study.is_reference else [],
    output:
        SITE / "checked.json",
    log:
        SITE_LOGS / "check.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=500,
        runtime=5,
    params:
        config=lambda wildcards: SITE_CONFIG,
        fingerprint=lambda wildcards: fingerprint("check"),
    shell:
        "sgdcheck job check --out {output}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"


rule verify:
    """Rebuild apart from the committed files, and name whatever differs from them."""
    input:
        gallery=rules.gallery.output.claims,
        notebooks=expand(rules.notebook.output, notebook=NOTEBOOKS),
    log:
        SITE_LOGS / "verify.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        sources=lambda wildcards: [NOTEBOOK_SOURCES / f"{name}.py" for name in NOTEBOOKS],
        config=lambda wildcards: SITE_CONFIG,
    shell:
        "sgdcheck job verify --notebooks {input.notebooks} --source {params.sources:q}"
        " --config {params.config:q} --log {log}"
