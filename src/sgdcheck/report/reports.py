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
from sgdcheck.checks.measurements import judged
from sgdcheck.checks.paper import DeclaredFigure
from sgdcheck.checks.solve import measure_all
from sgdcheck.checks.user_code import running
from sgdcheck.core.cores import shared_out
from sgdcheck.core.storage import write_text
from sgdcheck.report import data_figures, user_report
from sgdcheck.report.provenance import write_provenance
from sgdcheck.report.tables import Entry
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
    asked = Context(seed=config.seed, scale=config.scale, is_paper=False, **trial)
    context = asked.on(problem)
    # This is long, and shares its own work among the cores. The parts below take one each.
    advice = advise(data, replace(asked, own_steps=dataset.step or ()), show)
    declared = (known.declared for known in catalogue().entries.values())
    theorems = [
        replace(claim, conclusion=None)
        for claim in declared
        if isinstance(claim, Claim) and claim.is_true_theorem and claim.experiment.cases_on
    ]

    def cases(experiment: Experiment) -> list[Case]:
        assert experiment.cases_on
        return [replace(case, role=Role.USER) for case in experiment.cases_on(problem, context)]

    def judging(experiment: Experiment) -> list[Entry]:
        fixed, entries = measure_all(experiment, cases(experiment), context, show), []
        for claim in (each for each in theorems if each.experiment.name == experiment.name):
            left_out = unconfirmed(claim, context, fixed, partial(cases, experiment))
            verdict, table = judged(claim, fixed, Findings(left_out=left_out), context)
            entries.append(user_report.drawn(folder, claim, verdict, table, config.medium))
        return entries

    def drawing(figure: DeclaredFigure) -> list[Entry]:
        return [user_report.drawn(folder, figure, {}, None, config.medium)]

    experiments = {claim.experiment.name: claim.experiment for claim in theorems}
    parts = [partial(drawing, figure) for figure in data_figures.figures_of(advice)]
    parts += [partial(judging, experiment) for experiment in experiments.values()]
    entries = [entry for part in shared_out(lambda work: work(), parts) for entry in part]
    entries.sort(key=lambda entry: f"{entry['id']}.")
    user_report.write_tables(folder, entries)
    show("writing the advice")
    user_report.write_data_report(folder, entries, data, advice, dataset, config.seed)
    write_provenance(folder / "provenance.json", config)
