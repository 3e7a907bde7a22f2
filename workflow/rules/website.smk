from sgdcheck.report.ownership import Ownership

WEBSITE = Path("results/site")
# It is named after the run, and holds the digest of the sources.
STAMP = WEBSITE / "-".join([".made-from", *SITE.parts])
PROJECT = Path(workflow.basedir)


rule site:
    """Make the notebooks, the gallery, the manual and the reference into `results/site/`.

    That folder is not its output, since Snakemake would delete a user's files along with it.
    """
    input:
        **REBUILT,
        code=code("library"),
        sources=website_files,
    output:
        STAMP,
    log:
        SITE_LOGS / "site.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=SITE_CONFIG,
        project=lambda wildcards: os.path.relpath(PROJECT),
        sources=lambda wildcards: sources.digest(website_sources().values()),
        libraries=lambda wildcards: website_inputs.library_versions(),
        disturbed=lambda wildcards: Ownership(WEBSITE).disturbed(),
    script:
        "../scripts/website.py"
