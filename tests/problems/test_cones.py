"""The cones, their simulation and the sharper floor, against the engine and plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ks_2samp

import sgdcheck
from sgdcheck.checks.catalogue import built_in
from sgdcheck.checks.claim import Verdict
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.judge import judge
from sgdcheck.checks.solve import measure
from sgdcheck.solvers import agreement, skipping
from sgdcheck.solvers.run import Run

COUNT, TILT, ANGLE = 4, 0.4, 0.6
FEW = sgdcheck.bundled_problem("cones", count=COUNT, tilt=TILT, angle=ANGLE)
THEOREM = built_in("sgd-constant-step")


def plain_gradients(w, i):
    """Follow the definition, in polar coordinates. A point is a complex number."""
    row = np.exp(1j * np.arccos(TILT) * np.where(i == 0, 1, -1))
    edge = ANGLE * np.floor(np.log2(np.maximum(i, 1))) / COUNT
    direction = np.clip(np.angle(w), -edge, edge)
    nearest = np.maximum(abs(w) * np.cos(np.angle(w) - direction), 0) * np.exp(1j * direction)
    of_cone = w - nearest - 2 * TILT / (2 ** (COUNT + 1) - 2)
    return np.where(i < 2, ((w * row.conj()).real + 1) * row, of_cone)


def test_the_components_follow_their_definition(rng):
    for w in rng.standard_normal((30, 2)):
        drawn, _ = sgdcheck.stochastic_gradients(FEW, w)
        expected = plain_gradients(complex(*w), np.arange(FEW.n))
        np.testing.assert_allclose(drawn @ [1, 1j], expected, atol=1e-12)
        np.testing.assert_allclose(FEW.gradients(w), drawn.mean(axis=0), atol=1e-12)
        slope = (FEW.values(w + 1e-6 * np.eye(2)) - FEW.values(w - 1e-6 * np.eye(2))) / 2e-6
        np.testing.assert_allclose(FEW.gradients(w), slope, atol=1e-6)


def test_the_engine_agrees_with_its_replay_on_the_values():
    run = Run(FEW, sgdcheck.sgd(0.7), [50], ("least-excess",))
    agreement.check_run(run, 50)


def test_the_constants_hold_and_are_attained(rng):
    known, every = FEW.constants, np.arange(FEW.n)[:, None]
    u, v = rng.standard_normal((2, 2000)) + 1j * rng.standard_normal((2, 2000))
    u[:2], v[:2] = (1, -1 + 0.1j), (2, -1)  # along the axis, and across it behind the apex
    change = plain_gradients(u, every) - plain_gradients(v, every)
    inner = (change * (u - v).conj()).real
    assert np.all(abs(change) ** 2 <= known.L_max * inner + 1e-12)  # convex and smooth
    assert known.L_max == pytest.approx(1)
    assert (inner.mean(axis=0) / abs(u - v) ** 2).min() == pytest.approx(known.mu)
    assert (abs(change.mean(axis=0)) / abs(u - v)).max() == pytest.approx(known.L_F)
    at_minimiser = plain_gradients(0j, every)
    assert abs(at_minimiser.mean()) < 1e-15
    assert np.mean(abs(at_minimiser) ** 2) == pytest.approx(known.sigma2)


@pytest.mark.parametrize(
    ("eta", "start"), [(0.5, (0, 0)), (1.0, (-1, 0.5)), (1.6, (1, -2))], ids=str
)
def test_skipping_has_the_law_of_the_engine_and_of_a_plain_loop(eta, start, rng):
    problem, times, runs = replace(FEW, start=np.array(start, float)), [1, 2, 7, 150], 20_000
    skipped = skipping.iterates(problem, eta, np.array(times), runs, rng)
    engine = sgdcheck.run(problem, sgdcheck.sgd(eta), times, record="iterate", replicates=runs)
    w, plain = np.full(runs, complex(*start)), []
    for t in range(1, times[-1] + 1):
        w = w - eta * plain_gradients(w, rng.integers(FEW.n, size=runs))
        plain += [np.column_stack([w.real, w.imag])] * (t in times)
    for other in (engine["iterate"], np.array(plain)):
        # Rounded, so that an atom of the law is the same number on both sides.
        test = ks_2samp(skipped.round(9), other.round(9), axis=1, method="asymp")
        assert test.pvalue.min() > 1e-4
        ours, theirs = (np.sum(x**2, axis=2) for x in (skipped, other))
        error = np.sqrt((ours.var(axis=1) + theirs.var(axis=1)) / runs)
        assert np.all(abs(ours.mean(axis=1) - theirs.mean(axis=1)) < 4 * error)


@pytest.mark.parametrize("eta", [0.5, 1.0, 1.5])
def test_the_simulation_does_not_magnify_rounding(eta):
    ends = []
    for nudge in (1, 1 + 1e-14):
        cones = sgdcheck.bundled_problem("cones", count=300, tilt=0.25 * nudge, angle=0.4 / nudge)
        times, rng = np.array([10 / cones.constants.mu]), np.random.default_rng(0)
        ends.append(skipping.iterates(cones, eta * nudge, times, 64, rng))
    np.testing.assert_allclose(*ends, atol=1e-9)


@pytest.fixture(scope="module")
def simulated():
    context = Context(is_paper=False)
    (case,) = [c for c in THEOREM.experiment.cases(context) if c.problem.name == "cones"]
    return measure(THEOREM.experiment, case, context)


def test_the_cones_give_the_tightness_beside_an_exact_case(simulated):
    hinges = sgdcheck.Case(sgdcheck.bundled_problem("two hinges"), {"eta": 0.5, "last": 10})
    judged = judge(THEOREM, [measure(THEOREM.experiment, hinges, Context()), simulated])
    assert 0.9 < judged.tightness_in(THEOREM.parts["floor in simulation"]) < 0.96


@pytest.mark.parametrize(
    ("floor", "when", "verdict"),
    [
        ("1.8", (), Verdict.REFUTED),
        ("2", (), Verdict.NOT_REFUTED),
        # Doubles take the power for 1, and so would refute this true bound and meet this condition.
        ("2*(1 - (1 - eta*mu)**t)", (), Verdict.NOT_APPLICABLE),
        ("0", "(1 - eta*mu)**t > 0.999", Verdict.NOT_APPLICABLE),
    ],
)
def test_a_users_floor_on_the_cones(simulated, floor, when, verdict):
    bound = f"(1 - eta*mu)**t*eps0 + {floor}*eta*sigma2/mu"
    guess, _ = sgdcheck.bound(THEOREM.id, bound, when=when)
    assert judge(guess, [simulated]).verdict == verdict


@pytest.mark.parametrize("change", [{"batch": 2}, {"step": "1/(t + 2)"}, {"quantity": "excess"}])
def test_another_method_is_not_simulated_as_sgd(change):
    context = Context(is_paper=False, **change)
    (case,) = [c for c in THEOREM.experiment.cases(context) if c.problem.name == "cones"]
    assert not any(map(len, measure(THEOREM.experiment, case, context).observations))


def test_bad_options_and_too_many_cones_are_refused():
    for options in ({"count": 0}, {"count": 2.5}, {"count": 501}, {"tilt": 1}, {"angle": 2}):
        with pytest.raises(sgdcheck.InputError, match="the cones need"):
            sgdcheck.bundled_problem("cones", **options)
    with pytest.raises(sgdcheck.InputError, match="too many"):
        sgdcheck.run(sgdcheck.bundled_problem("cones", count=40), sgdcheck.sgd(0.5), [1])


def test_the_sharper_floor_loses_three_terms_that_are_not_negative(rng):
    """Its rate and floor make one update an identity, for any change d and noise s of mean 0."""
    for _ in range(20):
        L, share, mu_share = rng.uniform([0.1, 0, 0], [5, 2, 1])
        eta, mu, r = share / L, mu_share * L, np.sqrt(share / 2)
        x, (d, s) = rng.standard_normal(3), rng.standard_normal((2, 5, 3))
        s -= s.mean(axis=0)
        symbols = {"eta": eta, "L": L, "mu": mu, "t": 1}
        rate = sgdcheck.bound_value("sgd-sharp-floor", eps0=1, sigma2=0, **symbols)
        floor = sgdcheck.bound_value("sgd-sharp-floor", eps0=0, sigma2=np.sum(s**2) / 5, **symbols)
        slack = rate * x @ x + (1 - rate) * floor - np.sum((x - eta * (d + s)) ** 2) / 5
        slope = d.mean(axis=0) @ x
        split = eta**2 * np.sum(((1 - r) * d - r * s) ** 2) / (5 * r * (1 - r))
        cocoercivity = 2 * eta * r * (slope - np.sum(d**2) / (5 * L))
        assert slack == pytest.approx(
            split + cocoercivity + 2 * eta * (1 - r) * (slope - mu * x @ x)
        )
        assert 11 / 27 <= rate < 1
