"""What the committed results say, claim by claim and case by case."""

import runpy
from pathlib import Path

import pytest

from sgdcheck.checking.erratum import Fault
from sgdcheck.pipeline import catalogue
from sgdcheck.pipeline.entries import load_entries

# The tightness that each bound must reach.
THEOREMS = {
    "sgd-constant-step": 0.99,
    "sgd-tuned-step": 0.70,
    "sgd-piecewise": 0.48,
    "gd-fixed-step": 0.66,
    "adagrad-batch-large-b0": 0.66,
    "adagrad-batch-small-b0": 0.13,
    "adagrad-bmax": 0.49,
    "adagrad-stochastic": 0,
    "ghadimi-lan": 0,
    "projected-sgd": 0.99,
    "projected-sgd-any-step": 0.99,
    "kaczmarz-randomized": 0.99,
    "importance-sampling": 0,
}
SCRIPTS = sorted((Path(__file__).parent.parent / "figures").glob("*/*.py"))


def predicted(claim, case):
    """The verdicts that a case of a true theorem may have, from its hypotheses and its evidence."""
    name = case["case"]
    if case["role"] == "control":
        return {"refuted"}
    outside = {
        "adagrad-batch-large-b0": ("b₀ = 0.", "small b₀"),
        "adagrad-batch-small-b0": ("b₀ = 1", "b₀ = 2", "large b₀"),
        "gd-fixed-step": ("b = 0.",),
    }
    is_unbounded = claim in ("adagrad-stochastic", "ghadimi-lan") and name == "diabetes"
    is_too_long = claim == "sgd-tuned-step" and "can be checked" in case["note"]
    if any(part in name for part in outside.get(claim, ())) or is_unbounded or is_too_long:
        return {"not-applicable"}
    if "worst of two" in name:
        return {"not-refuted"}
    is_minimum = claim.startswith(("gd", "adagrad-batch", "adagrad-stochastic", "ghadimi"))
    is_capped = is_minimum or claim.startswith("projected")
    allowed = {"holds", "vacuous"} if is_capped else {"holds"}
    return allowed | ({"not-refuted"} if case["evidence"] == "sampled" else set())


@pytest.mark.parametrize("entry", catalogue.entries().values(), ids=lambda entry: entry.id)
def test_each_module_has_its_figure_and_its_expected_verdict(entry, committed, root):
    (declared,) = load_entries(entry.module)
    result = committed[entry.id]
    assert declared.id == entry.id
    assert result.get("verdict") == getattr(declared, "expected", None)
    assert not result.get("surprises")
    assert all((root / "figures" / f"{result['stem']}.{kind}").exists() for kind in ("png", "csv"))
    if entry.id.endswith("-printed"):
        assert result["verdict"] == "refuted"
        assert committed[result["erratum"]["corrected_by"]]["verdict"] == "holds"


@pytest.mark.parametrize("claim", THEOREMS)
def test_each_case_of_a_theorem(claim, committed):
    cases = committed[claim]["cases"]
    for case in cases:
        assert case["verdict"] in predicted(claim, case), case["case"]
    roles = {case["role"] for case in cases if case["verdict"] != "not-applicable"}
    assert roles >= {"tight", "synthetic", "real"}


@pytest.mark.parametrize(("claim", "least"), THEOREMS.items())
def test_tightness_and_audit(claim, least, committed):
    assert least < committed[claim]["tightness"] <= 1 + 1e-9
    tightest = max(committed[claim]["cases"], key=lambda case: case["tightness"] or 0)
    assert tightest["verdict"] != "vacuous"
    killed = [mutant for mutant in committed[claim]["mutants"] if mutant["killed"]]
    assert killed
    assert all(mutant["witness"] for mutant in killed)


@pytest.mark.parametrize(
    "claim",
    ["adagrad-batch-large-b0", "adagrad-batch-small-b0", "adagrad-stochastic", "ghadimi-lan"],
)
def test_nonconvex_problems_are_among_the_cases(claim, committed):
    met = [c["case"] for c in committed[claim]["cases"] if c["verdict"] != "not-applicable"]
    assert all(any(name in case for case in met) for name in ("log wells", "ripples", "Cauchy"))


def test_the_terms_of_theorem_1(committed):
    _, rate, floor = committed["sgd-constant-step"]["regimes"]
    assert (rate["tightness"] > 0.99, floor["tightness"] > 0.6) == (True, True)


def test_each_erratum_and_remark_quotes_its_source(committed):
    kinds = [Fault(committed[claim]["erratum"]["fault"]).kind for claim in committed.errata()]
    assert kinds == ["false"] * 2 + ["gap"] + ["slip"] * 7
    for entry in map(committed.__getitem__, catalogue.entries()):
        if entry.get("erratum") or entry.get("kind") == "remark":
            assert entry["quote"], entry["id"]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_counterexample_script_stands_alone_and_agrees(script, committed):
    assert "sgdcheck" not in script.read_text()
    names, exemplar = runpy.run_path(str(script)), committed[script.stem]["exemplar"]
    assert names["measured"] == pytest.approx(exemplar["measured"])
    assert names["bound"] == pytest.approx(exemplar["bound"])
