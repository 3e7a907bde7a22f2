# What each kind of job depends on, beside its input files and its stage's code.
#
# Snakemake sees no imports, and one module holds a result's experiment, bound and figure. So a job
# has a digest of just the parts that it uses, and is rerun when that changes.

from sgdcheck.pipeline.fingerprints import code_digest, fingerprint, source_digest, without

WORDS = ("says", "source", "quote", "credit", "published", "conclusion")


def once(function):
    """A job's fingerprint is asked for twice: for its receipt, and for its command."""
    known = {}

    def remembered(wildcards):
        if (key := tuple(wildcards.items())) not in known:
            known[key] = function(wildcards)
        return known[key]

    return remembered


@once
def data_fingerprint(wildcards):
    experiment = study.experiment(wildcards.experiment, wildcards.get("problem"))
    return fingerprint("data", experiment.name, experiment.cases, study.context)


@once
def solve_fingerprint(wildcards):
    experiment = study.experiment(wildcards.experiment, wildcards.get("problem"))
    shard = wildcards.get("shard")
    return fingerprint("solve", experiment.name, experiment.plan, study.context, shard)


@once
def search_fingerprint(wildcards):
    claim = study.claim(wildcards.claim)
    statement = without(claim, *WORDS, "criterion", "erratum", "figure", "experiment")
    experiment = without(claim.experiment, "method", "symbols", "quantities", "prescribed")
    return fingerprint("search", statement, experiment, study.context)


def described(claim, *left_out):
    """A claim with what its experiment says of itself. What it runs has come in the inputs."""
    experiment = without(
        claim.experiment, "cases", "cases_on", "plan", "families", "further_families"
    )
    return without(claim, "experiment", "grid", "on_grid", *left_out), experiment


@once
def judge_fingerprint(wildcards):
    claim = wildcards.claim
    inputs = runs_of(claim), finds_of(claim)
    return fingerprint("judge", described(study.claim(claim), "figure"), inputs)


@once
def plot_fingerprint(wildcards):
    claim = wildcards.claim
    inputs = runs_of(claim), finds_of(claim)
    return fingerprint("plot", described(study.claim(claim), *WORDS), inputs)


@once
def notebook_fingerprint(wildcards):
    """Its text uses the macros, and its code may run and judge the claims that it names."""
    quoted = study.quoted_in(NOTEBOOK_SOURCES / f"{wildcards.notebook}.py")
    texts = source_digest(kinds=("macros.md.j2", "definitions.toml"))
    library = [code_digest(name) for name in ("sgdcheck.api", "sgdcheck.report.reader")]
    return fingerprint("notebook", [entry.id for entry in quoted], texts, library)


def of_all_code(stage):
    """For the quick jobs that quote the source's digest, or depend on most of it."""
    return lambda wildcards: fingerprint(
        stage,
        source_digest(study.catalogue.folder),
        study.config.model_dump(mode="json", exclude={"shards"}),
        NOTEBOOKS,
    )


@once
def own_fingerprint(wildcards):
    settings = study.settings("", None, "conjecture", "claim_file", "medium")
    return fingerprint("own_report", source_digest(), settings, study.own)


@once
def dataset_fingerprint(wildcards):
    settings = study.context, study.config.medium, study.dataset(wildcards.dataset).datasets
    return fingerprint("data_report", source_digest(), repr(settings))
