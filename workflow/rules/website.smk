from sgdcheck.report import website
from sgdcheck.report.ownership import Ownership

WEBSITE = Path("results/site")
# It is named after the run, and holds the digest of the sources.
STAMP = WEBSITE / "-".join([".made-from", *SITE.parts])
PROJECT = Path(workflow.basedir)


def website_sources():
    """All that the website shows, apart from the library and the results."""
    # The generated pages may not exist yet. They lead to the workflow, and where their sources do.
    linked = [Path("workflow")]
    for notebook in NOTEBOOKS:
        linked += website.links(NOTEBOOK_SOURCES / f"{notebook}.py", Path("notebooks"))
    for template in filter(None, study.pages.values()):
        linked += website.links(template, Path("docs"))
    shown = website.project_files(PROJECT, {}, also=linked)
    own = [*sources.files_in(WORKFLOW.parent / "site"), WORKFLOW.parent / "scripts/website.py"]
    return {str(name): path for name, path in shown.items()} | {str(path): path for path in own}


def website_inputs(wildcards):
    try:
        website.library_versions()
        shown = website_sources()
        require_that_no_change_is_hidden(
            PROJECT, lambda: STAMP.exists() and STAMP.read_text() != sources.digest(shown.values())
        )
    except InputError as error:
        raise SystemExit(str(error)) from None  # Snakemake would bury any other in a traceback
    # Snakemake would try to make a committed figure. The digest covers it.
    return declarable(path for name, path in shown.items() if not name.startswith("figures/"))


rule site:
    """Make the notebooks, the gallery, the manual and the reference into `results/site/`.

    That folder is not its output, since Snakemake would delete a user's files along with it.
    """
    input:
        **REBUILT,
        code=code("library"),
        sources=website_inputs,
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
        libraries=lambda wildcards: website.library_versions(),
        disturbed=lambda wildcards: Ownership(WEBSITE).disturbed(),
    script:
        "../scripts/website.py"
