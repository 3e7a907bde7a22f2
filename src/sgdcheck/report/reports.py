"""Judges a user's bound, claim or data, and writes the report into an empty folder.

The commands and the workflow's rules make the same calls.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from sgdcheck.checks.catalogue import catalogue
from sgdcheck.checks.claim import Claim
from sgdcheck.checks.config import Config
from sgdcheck.checks.experiment import Case, Context, Experiment, Role
from sgdcheck.checks.findings import Findings, examined, unconfirmed
from sgdcheck.checks.measurements import judged, measurements
from sgdcheck.checks.paper import DeclaredFigure
from sgdcheck.checks.solve import Measured, measure_all
from sgdcheck.checks.user_code import running
from sgdcheck.core.cores import shared_out
from sgdcheck.core.storage import write_text
from sgdcheck.report import data_figures, user_report
from sgdcheck.report.provenance import write_provenance
from sgdcheck.report.tables import Entry
from sgdcheck.userdata import comparisons, trials
from sgdcheck.userdata.advice import advise
from sgdcheck.userdata.preparation import prepared_file

Show = Callable[[str], None]


def on_own_claim(claim: Claim, config: Config, folder: Path, show: Show) -> None:
    context = Context(seed=config.seed, scale=config.scale)
    context = replace(context, **config.conjecture.changes) if config.conjecture else context
    with running(config.claim_file.resolve()) if config.claim_file else nullcontext():
        fixed, found = examined(claim, context, show)
        show("judging and drawing")
        verdict, table = judged(claim, fixed, found, context)
        entry = user_report.drawn(folder, claim, verdict, table, config.medium)
    user_report.write_tables(folder, [entry])
    user_report.write_bound_summary(folder, entry)
    if found.script:
        write_text(folder / ("proof.py" if found.proofs else "counterexample.py"), found.script)
    write_provenance(folder / "provenance.json", config)


def on_data(config: Config, folder: Path, show: Show) -> None:
    """Rank the schedules on the config's one data set, and judge the theorems there."""
    (dataset,) = config.datasets
    show("reading the data")
    problem = (data := prepared_file(dataset, config.seed)).problem
    show(f"{problem.n:,} rows and {problem.d:,} features")
    trial = dataset.model_dump(include={"eps", "budget", "batch"})
    context = Context(seed=config.seed, scale=config.scale, is_paper=False, **trial).on(problem)

    def cases(experiment: Experiment, context: Context = context) -> list[Case]:
        assert experiment.cases_on
        return [replace(case, role=Role.USER) for case in experiment.cases_on(problem, context)]

    def measured(experiment: Experiment, context: Context = context) -> list[Measured]:
        return measure_all(experiment, cases(experiment, context), context, show)

    def entry(pair: tuple[DeclaredFigure | Claim, Experiment]) -> Entry:
        shown, experiment = pair
        fixed = runs[experiment.name]
        if not isinstance(shown, Claim):
            table = measurements(experiment, fixed)
            return user_report.drawn(folder, shown, {}, table, config.medium)
        found = Findings(left_out=unconfirmed(shown, context, fixed, partial(cases, experiment)))
        verdict, table = judged(shown, fixed, found, context)
        return user_report.drawn(folder, shown, verdict, table, config.medium)

    # These two are long, and share their own work among the cores. The others take one each.
    show("tuning the candidate schedules")
    as_given, standardised = trials.AS_GIVEN, trials.RESCALED
    given = measured(as_given, replace(context, own_steps=dataset.step or ()))
    rescaled = measured(standardised)
    declared = (known.declared for known in catalogue().entries.values())
    theorems = [
        replace(claim, conclusion=None)
        for claim in declared
        if isinstance(claim, Claim) and claim.is_true_theorem and claim.experiment.cases_on
    ]
    others: list[tuple[DeclaredFigure | Claim, Experiment]] = [
        *((figure, comparisons.EXPERIMENT) for figure in data_figures.COMPARISONS),
        *((claim, claim.experiment) for claim in theorems),
    ]
    experiments = {experiment.name: experiment for _, experiment in others}
    runs = dict(zip(experiments, shared_out(measured, list(experiments.values())), strict=True))
    runs |= {as_given.name: given, standardised.name: rescaled}
    show("judging and drawing")
    tried = [(data_figures.candidates, as_given), (data_figures.rescaled, standardised)]
    entries = shared_out(entry, [*tried, *others])
    entries.sort(key=lambda entry: f"{entry['id']}.")
    user_report.write_tables(folder, entries)
    advice = advise(data, given, rescaled)
    user_report.write_data_report(folder, entries, data, advice, dataset, config.seed)
    write_provenance(folder / "provenance.json", config)
