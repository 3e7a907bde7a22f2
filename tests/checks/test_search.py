"""The search over a class: known statements, the examples, witnesses and mistaken claims."""

import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import sgdcheck
from sgdcheck import InputError, Range
from sgdcheck.checks import findings, hard_cases
from sgdcheck.checks.catalogue import built_in
from sgdcheck.checks.claim import Statement
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.families import searched_families
from sgdcheck.checks.mutants import implies
from sgdcheck.checks.search import HardCase, Search
from sgdcheck.checks.solve import Origin

ROOT = Path(__file__).parents[2]
KNOWN = runpy.run_path(ROOT / "benchmarks" / "statements.py")
STEPS = {"eta": Range(1e-3, 1)}
# A script that needed more than NumPy would fail after this.
WITHOUT_US = "import sys; sys.modules['sgdcheck'] = sys.modules['numba'] = None\n"


def assert_witnessed(outcome):
    case = outcome.summary["exemplar"]
    assert (outcome.verdict, case["role"]) == ("refuted", "found")
    printed = subprocess.check_output(
        [sys.executable, "-c", WITHOUT_US + outcome.script], text=True
    )
    if case["evidence"] == "exact":
        assert float(printed.split()[1].rstrip(",")) == pytest.approx(case["measured"])
    assert {"path", "minimiser"} <= set(outcome.numbers["mark"])


# The first is the second again, and the benchmark runs them all at three seeds.
@pytest.mark.parametrize("name", list(KNOWN["FALSE"])[1:])
def test_a_false_statement_is_refuted_by_the_general_search(name):
    assert_witnessed(sgdcheck.judge(KNOWN["FALSE"][name]))


@pytest.mark.parametrize("name", KNOWN["TRUE"])
def test_a_true_one_survives_even_where_it_is_attained(name):
    outcome = sgdcheck.judge(KNOWN["TRUE"][name], scale="quick")
    case = outcome.summary["exemplar"]
    assert outcome.verdict == ("holds" if outcome.proof else "not-refuted")
    assert 0.98 < case["measured"] / case["bound"] < 1 + 1e-7


@pytest.mark.parametrize(
    "name",
    [
        "projected SGD's average",
        "Zamani and Glineur's linear decay",
        "GD's gradient on nonconvex functions",
        "Markov with delta as a parameter",
    ],
)
def test_a_classical_instance_refutes_95_percent_of_a_bound_and_not_the_bound(name):
    assert_witnessed(sgdcheck.judge(KNOWN["ATTAINED"][name](0.95)))
    assert sgdcheck.judge(KNOWN["ATTAINED"][name](1), scale="quick").verdict == "not-refuted"


def test_a_bump_follows_the_steps_of_a_method_with_momentum():
    claim = sgdcheck.claim(
        "",
        method=lambda L: KNOWN["heavy_ball"](0.3 / L, 0.5),
        on="smooth, nonconvex",
        quantity="least-gradient",
        bound="1",
    )
    origin = Origin("bump", {"L": 2.0, "slope": 3.0, "last": 40})
    (seen,) = Search(claim.experiment, Context()).measure(origin).observations
    assert seen.values == pytest.approx(9)


def test_an_experiments_own_family_replaces_the_classes():
    experiment = built_in("gd-fixed-step").experiment
    own = replace(experiment.families[0], name="hilltop")
    searched = searched_families(replace(experiment, families=(own,)), Context())
    assert searched["hilltop"].ranges == own.ranges
    assert {"Huber", "Huber in other units", "bump", "one bend"} < set(searched)


def test_a_search_keeps_the_stored_cases_that_are_still_members(monkeypatch):
    parameters = {"L": 1.0, "width": 1.0, "start": 2.0, "eta": 1.0, "b": 1.0, "last": 10}
    member, *strays = (
        HardCase("Huber", parameters),
        HardCase("Huber", parameters | {"eta": 1e3}),
        HardCase("Huber", parameters | {"depth": 1.0}),
        HardCase("a family that is gone", parameters),
    )
    revisited = []
    monkeypatch.setattr(hard_cases, "examined", lambda *_: ([], findings.Findings()))
    monkeypatch.setattr(
        hard_cases,
        "search_claim",
        lambda *_, known: revisited.extend(known.cases) or findings.Findings(),
    )
    stored = hard_cases.HardCases([member, *strays], searched_for={"families": "others"})
    hard_cases.searched(built_in("gd-fixed-step"), Context(), "", stored, print)
    assert revisited == [member]


@pytest.mark.parametrize(
    "name",
    [
        "heavy_ball",
        "nesterov",
        "saga",
        "svrg",
        "polyak_step",
        "fista",
        "loopless_svrg",
        "proximal_point",
        "weighted_average",
    ],
)
def test_each_examples_theorem_survives_and_applies(name):
    outcome = sgdcheck.judge(
        runpy.run_path(ROOT / "examples" / f"{name}.py")["CLAIM"], scale="quick"
    )
    assert outcome.verdict == ("holds" if outcome.proof else "not-refuted")
    assert outcome.summary["exemplar"]["margin"] > -0.9


def test_pepits_worst_function_becomes_a_witness(monkeypatch):
    for name in ("climb", "climb_anew"):
        monkeypatch.setattr(Search, name, lambda *_, **__: None)
    monkeypatch.setattr("sgdcheck.problems.members._classical", lambda of: [])
    claim = KNOWN["descent"]("0.999*L*eps0/(4*t + 2)", on="smooth, convex", when="t >= 4")
    outcome = sgdcheck.judge(claim, scale="quick")
    assert outcome.summary["exemplar"]["on"] == "PEPit's worst function"
    assert_witnessed(outcome)


def test_a_bound_with_probability_and_the_same_in_expectation():
    def judged(bound, **options):
        claim = sgdcheck.claim(
            "",
            method=lambda eta: sgdcheck.sgd(eta),
            parameters=STEPS,
            on="smooth, PL, bounded variance",
            quantity="excess",
            when="eta <= 1/L",
            bound=bound,
            **options,
        )
        return sgdcheck.judge(claim, scale="quick")

    # Karimi, Nutini and Schmidt's rate, and Markov's inequality.
    mean = "((1 - eta*mu)**t*Delta + eta*L*sigma**2/(2*mu))"
    assert judged(f"{mean}/delta").verdict == "not-refuted"
    assert_witnessed(judged(mean, sense="probability"))


def test_a_lucky_estimate_refutes_nothing(monkeypatch):
    from sgdcheck.core import statistics

    monkeypatch.setattr(
        statistics, "cautious_estimates", lambda runs, *_, **__: 9 * runs.max(axis=1)
    )
    monkeypatch.setattr(findings, "_LEADING", 1)
    outcome = sgdcheck.judge(KNOWN["TRUE"]["Gower and others, Theorem 3.1"], scale="quick")
    assert (outcome.verdict, outcome.evidence) == ("holds", "proof")


def test_a_step_that_knows_its_horizon_and_weights_that_know_the_problem():
    @sgdcheck.algorithm
    def projected(s, f, i, eta):
        s.w = f.project(s.w - eta * f.grad(s.w, i))

    tuned = sgdcheck.claim(
        "",
        method=lambda G, R, T: projected(R / (G * T**0.5)),
        on="Lipschitz, convex, finite sum, domain",
        quantity="least-excess",
        bound="0.1*G*R/sqrt(T)",
    )
    weighted = sgdcheck.claim(
        "",
        method=lambda L_mean, L_i: sgdcheck.sgd(0.1 / L_mean, sgdcheck.Weighted(L_i + L_mean)),
        bound="eps0",
    )
    for claim in (tuned, weighted):
        assert_witnessed(sgdcheck.judge(claim, scale="quick"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('on="smooth, convex", bound="eps0/mu"', "unknown symbol mu"),
        ('on="smooth, nonconvex", bound="1"', "has no quantity 'distance'"),
        ('on="smooth, convex, domain", bound="1"', "never calls f.project"),
        ('on="smooth, convex, regulariser", bound="1"', "never calls f.prox"),
        ('on="Lipschitz, convex", bound="1"', "asks for 'L'"),
        ('on="smooth, strongly convex", bound="1", problems=[flat]', "outside the class"),
    ],
)
def test_a_claim_outside_its_class_is_named_with_its_line(text, message, tmp_path):
    from sgdcheck.checks.user_code import claim_in

    (path := tmp_path / "mine.py").write_text(
        "import sgdcheck\n"
        "@sgdcheck.algorithm\n"
        "def descent(s, f, i, eta): s.w -= eta * f.grad(s.w)\n"
        "flat = sgdcheck.problem([[1, 1]], [1])\n"
        f"CLAIM = sgdcheck.claim('', method=lambda L: descent(1 / L), {text})\n"
    )
    with pytest.raises(InputError, match=f"mine.py, line 5: .*{message}"):
        claim_in(path)


def test_which_mutants_a_sharper_bound_settles():
    known = Statement("b", "<=", "b0 + Delta/T", when=("b0 >= L",))

    def settles(bound, *when):
        return implies(known, Statement("b", "<=", bound, when=when))

    assert settles("b0 + Delta/(T - 0.5)", "b0 >= 2*L")
    assert not settles("b0 + 2*Delta/T", "b0 >= 0.9*L")
    assert not settles("b0 + 100*Delta/T**1.25", "b0 >= L")
    assert not settles("0.99*b0 + 2*Delta/T", "b0 >= L")
