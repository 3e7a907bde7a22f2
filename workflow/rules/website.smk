from sgdcheck.report import website
from sgdcheck.report.ownership import Ownership

WEBSITE = Path("results/site")
PROJECT = Path(workflow.basedir)


def website_sources():
    """All that the website shows, apart from the library and the results."""
    in_notebooks = [
        link
        for notebook in NOTEBOOKS
        for link in website.links(NOTEBOOK_SOURCES / f"{notebook}.py", Path("notebooks"))
    ]
    # The generated pages lead to the rules and scripts.
    shown = website.project_files(PROJECT, {}, also=[Path("workflow"), *in_notebooks])
    own = [*sources.files_in(WORKFLOW.parent / "site"), WORKFLOW.parent / "scripts/website.py"]
    return {str(name): path for name, path in shown.items()} | {str(path): path for path in own}


def website_inputs(wildcards):
    try:
        website.library_versions()
    except InputError as error:
        raise SystemExit(str(error)) from None  # Snakemake would bury any other in a traceback
    # Snakemake would try to make a committed figure. The digest covers it.
    return declarable(p for name, p in website_sources().items() if not name.startswith("figures/"))


rule site:
    """Make the notebooks, the gallery, the manual and the reference into `results/site/`.

    That folder is not its output, since Snakemake would delete a user's files along with it.
    """
    input:
        **REBUILT,
        code=code("library"),
        sources=website_inputs,
    output:
        WEBSITE / "-".join([".made-from", *SITE.parts]),
    log:
        SITE_LOGS / "site.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=SITE_CONFIG,
        project=lambda wildcards: os.path.relpath(PROJECT),
        sources=lambda wildcards: sources.digest(website_sources().values()),
        libraries=lambda wildcards: website.library_versions(),
        disturbed=lambda wildcards: Ownership(WEBSITE).disturbed(),
    script:
        "../scripts/website.py"
