"""The advice on a user's data, as programs for NumPy, scikit-learn and PyTorch."""

import ast
from pathlib import Path
from typing import Any

from sgdcheck.core.grammar import FUNCTIONS, names, parse
from sgdcheck.core.options import Dataset, Source
from sgdcheck.report.markup import render
from sgdcheck.solvers.schedules import Decay, Piecewise, Schedule, Written, stages
from sgdcheck.userdata.advice import Advice
from sgdcheck.userdata.scaling import fits_densely
from sgdcheck.userdata.trials import Result


def scripts(advice: Advice, dataset: Dataset, seed: int) -> dict[str, str]:
    """Return the scripts by file name. scikit-learn gets the best candidate that it can run."""
    ranking = advice.chosen
    results = {"numpy": ranking.best, "sklearn": next(filter(_fits_sklearn, ranking.results))}
    if dataset.batch > 1:
        del results["sklearn"]
    options: dict[str, Any] = dataset.model_dump(
        mode="json", include=Source.model_fields.keys() - {"ridge"}, exclude_defaults=True
    )
    options |= dict.fromkeys(ranking.added, True)
    data = ranking.data
    is_centred = data.options.standardize and fits_densely(data.given.rows)
    if seed and not dataset.rhs:  # it makes the right-hand side of a matrix that has none
        options["seed"] = seed
    arguments = [repr(str(Path(options.pop("path")).absolute()))]
    arguments += [f"{name}={value!r}" for name, value in options.items()]
    return {
        f"fit_{library}.py": render(
            f"fit_{library}.py",
            result=result,
            candidate=result.candidate,
            ranking=ranking,
            dataset=dataset,
            options=options,
            arguments=arguments,
            is_sparse=data.given.came_sparse and not is_centred,
            **_steps(result.candidate.schedule, ranking.budget),
        )
        for library, result in (results | {"torch": ranking.best}).items()
    }


def _fits_sklearn(result: Result) -> bool:
    schedule = result.candidate.schedule
    is_positive = isinstance(schedule, Piecewise) and min(schedule.steps) > 0
    return result.candidate.b0 is None and (is_positive or isinstance(schedule, Decay))


def _steps(schedule: Schedule, T: int) -> dict[str, Any]:
    """`steps` is NumPy's expression for all T of them, after the lines `before`."""
    found: dict[str, Any] = {"before": [], "levels": [], "decay": None}
    if isinstance(schedule, Decay):
        power = f" ** {schedule.power!r}" * (schedule.power != 1)
        steps = f"{schedule.c!r} / (np.arange(T) + {schedule.t0!r}){power}"
        return found | {"steps": steps, "decay": schedule}
    if isinstance(schedule, Written):
        tree = parse(schedule.text)
        called = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - names(tree)
        functions = sorted(called & set(FUNCTIONS) - {"min", "max", "abs"})
        before = [f"{name} = np.{name}" for name in functions]
        values = "".join(
            f", {name}={float(schedule.symbols[name])!r}" for name in sorted(names(tree) - {"t"})
        )
        before.append(f"step_at = lambda t{values}: {ast.unparse(tree)}")
        return found | {"before": before, "steps": "[step_at(t) for t in np.arange(float(T))]"}
    sizes, lengths = zip(*(levels := stages(schedule, T)), strict=True)
    steps = f"np.full(T, {sizes[0]!r})"
    if len(levels) > 1:
        steps = f"np.repeat(\n    {list(sizes)!r},\n    {list(lengths)!r},\n)"
    return found | {"steps": steps, "levels": levels}
