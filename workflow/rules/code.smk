# Snakemake sees no imports, so every rule names the code that it runs, twice. As an input, the code
# counts even when `.snakemake/` has been deleted. As a digest among the parameters, it counts even
# when an edit keeps a file's old time, and it reaches the shared cache.

from sgdcheck.pipeline.scaffold import require_that_no_change_is_hidden

SOURCES = sources.parts(study.catalogue)
SOURCES["own"] = [*SOURCES["library"], *OWN_CLAIM_FILES]
for entry in study.config.datasets:
    SOURCES[f"data-{entry.name}"] = [*SOURCES["library"], *filter(None, [entry.path, entry.rhs])]
DIGESTS = {part: sources.digest(files) for part, files in SOURCES.items()}


def code(*parts):
    return [f"{RESULTS}/code/{part}.txt" for part in parts]


def digest(*parts):
    return " ".join(DIGESTS[part] for part in parts)


def declarable(paths):
    """Snakemake would read braces and angle brackets in a path. A digest covers such a file."""
    names = (os.path.relpath(path) for path in paths)
    return [name for name in names if not re.search("[{<]", name)]


def papers_of(entries):
    return sorted({f"paper-{entry.paper}" for entry in entries})


rule code:
    """One file that stands for many, which keeps each rule's list of inputs short."""
    input:
        lambda wildcards: declarable(SOURCES[wildcards.part]),
    output:
        RESULTS / "code/{part}.txt",
    log:
        LOGS / "code/{part}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        digest=lambda wildcards: DIGESTS[wildcards.part],
    shell:
        "echo {params.digest} >{output:q} 2>{log:q}"


def has_changed_since_a_build():
    built = {part: path for part in DIGESTS if (path := Path(*code(part))).exists()}
    stored = [path for path in HARD_CASES.values() if RESULTS not in path.parents]
    own = [*Path(workflow.basedir).glob("Snakefile"), *Path(workflow.basedir).glob("config/*")]
    latest = max(path.stat().st_mtime for path in [*own, *stored, *NOTEBOOK_SOURCES.glob("*.py")])
    return bool(config["conjecture"] or config["datasets"]) or any(
        path.read_text().strip() != DIGESTS[part] or path.stat().st_mtime < latest
        for part, path in built.items()
    )


try:
    require_that_no_change_is_hidden(Path(workflow.basedir), has_changed_since_a_build)
except InputError as error:
    raise WorkflowError(str(error)) from None
