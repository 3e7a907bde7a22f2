"""The search, and users' bounds and methods, through the Python interface."""

import runpy

import numpy as np
import pytest

import sgdcheck

THEOREM_1 = "(1 - 2*eta*mu*(1 - eta*L))**t*eps0 + eta*sigma2/(mu*(1 - eta*L))"


def outcome(like, bound, **options):
    return sgdcheck.judge(sgdcheck.bound(like, bound, **options), scale="quick")


def assert_reproduced(result):
    names = {}
    exec(result.script, names)  # it fails by itself if the statement holds
    assert names["measured"] == pytest.approx(result.summary["exemplar"]["measured"])


@pytest.mark.parametrize(
    "claim", ["sgd-constant-step-printed", "adagrad-bmax-printed", "projected-step-printed"]
)
def test_the_search_rediscovers_a_fault_from_another_seed(claim):
    result = sgdcheck.judge(claim, seed=5, scale="quick")
    assert (result.verdict, result.summary["exemplar"]["role"]) == ("refuted", "found")
    (find,) = result.summary["finds"]
    assert all(value == float(f"{value:.2g}") for value in find["parameters"].values())
    assert_reproduced(result)


@pytest.mark.parametrize(
    ("like", "bound", "options"),
    [
        ("sgd-constant-step", THEOREM_1, {}),
        ("sgd-constant-step", f"L_F/2*({THEOREM_1})", {"quantity": "excess"}),
        ("sgd-constant-step", THEOREM_1, {"batch": 4}),
        ("projected-sgd", "D*sqrt((G**2 + sigma**2)/T)", {}),
        ("kaczmarz-randomized", "(1 - smin**2/fro**2)**t*eps0 + residual**2/smin**2", {}),
        ("gd-fixed-step", "4*L*Delta/(3*T - 1)", {"only_when": "b == eta*L"}),
    ],
)
def test_a_true_bound_survives_even_where_it_is_attained(like, bound, options):
    result = outcome(like, bound, **options)
    assert result.verdict == ("holds" if bound == THEOREM_1 else "not-refuted")
    assert 0.99 < result.tightness < 1 + 1e-7


@pytest.mark.parametrize(
    ("like", "bound", "options"),
    [
        ("sgd-constant-step", "(1 - 2*eta*mu)**t * eps0 + eta*sigma2/mu", {}),
        ("sgd-constant-step", "(1 - eta*mu)**t * eps0 + 1.5*eta*sigma2/mu", {}),
        ("sgd-constant-step", THEOREM_1, {"quantity": "average-distance"}),
        ("sgd-constant-step", "(t0*eps0 + 4*c**2*sigma2)/(t + t0)", {"step": "c/(t + t0)"}),
        ("projected-sgd", "0.99*D*sqrt((G**2 + sigma**2)/T)", {}),
        ("projected-sgd", "D*sqrt((G**2 + sigma**2)/T)", {"quantity": "excess"}),
        ("gd-fixed-step", "1.3*b*Delta/(eta*T)", {}),
        ("gd-fixed-step", "2*b*Delta/(eta*T)", {"quantity": "gradient"}),
    ],
)
def test_a_false_bound_gets_a_script(like, bound, options):
    result = outcome(like, bound, **options)
    assert result.verdict == "refuted"
    assert_reproduced(result)


def test_the_smallest_constant_and_its_growth():
    sharp = outcome("projected-sgd", "C*D*sqrt((G**2 + sigma**2)/T)", free="C").summary["free"]
    assert (sharp["value"], sharp["grows"]) == (pytest.approx(1, abs=1e-3), {"T": False})
    hasty = outcome("projected-sgd", "C*D*sqrt(G**2 + sigma**2)/T", free="C").summary["free"]
    assert hasty["grows"] == {"T": True}


def test_growth_with_the_condition_number():
    # The start's share of the excess loss can be L/mu times what this bound allows for.
    bound = "C*mu*(eps0 + eta*sigma2/mu)"
    free = outcome("sgd-constant-step", bound, quantity="excess", when="eta <= 1/(2*L)", free="C")
    assert free.summary["free"]["grows"] == {"t": False, "L/mu": True}


def test_a_free_constant_where_some_runs_are_too_long_to_check():
    assert outcome("sgd-tuned-step", "C*eps", free="C").summary["free"]["value"] <= 1


def test_a_free_constant_never_refutes_its_own_answer():
    bound = "(1 - eta*mu)**t * eps0 + C*eta*sigma2/mu"
    result = outcome("sgd-constant-step", bound, when="eta <= 1/(2*L)", free="C")
    assert (result.verdict, result.summary["evidence"]) == ("not-refuted", "exact")
    assert 1.204 <= result.summary["free"]["value"] <= 2  # the two hinges' floor, and Theorem 1's


@pytest.mark.parametrize(
    ("bound", "options", "message"),
    [
        ("kappa*eps0", {}, r"(?s)unknown symbol kappa.*sigma2"),
        ("eps0 +", {}, r"(?s)cannot read.*sigma2"),
        ("eps0", {"when": "eta"}, "not a condition"),
        ("eps0", {"quantity": "loss"}, "average-excess"),
        ("eps0", {"free": "C"}, "new name that the bound uses"),
        ("eps0", {"sense": "probability"}, "needs a setting with delta"),
        ("eps0", {"colour": "red"}, "colour: no such key"),
    ],
)
def test_mistakes_are_named(bound, options, message):
    with pytest.raises(sgdcheck.InputError, match=message):
        sgdcheck.bound("sgd-constant-step", bound, **options)


def test_a_bound_in_the_setting_of_an_equation_is_an_upper_bound():
    assert outcome("minibatch-variance", "2*var/B").verdict == "not-refuted"
    assert outcome("minibatch-variance", "var/(2*B)").verdict == "refuted"


def test_a_symbol_without_a_value_is_named():
    with pytest.raises(sgdcheck.InputError, match="eps0 has no value where gap"):
        outcome("kaczmarz-cyclic", "eps0", quantity="gap")


def test_too_few_runs_to_refute_still_warn():
    assert "probably false" in repr(outcome("adagrad-affine-variance", "first/T**3"))


def own_claim(update, sampler):
    claim = sgdcheck.claim(
        "",
        method=lambda eta: sgdcheck.method(update, eta, sampler=sampler),
        parameters={"eta": sgdcheck.Range(1e-3, 1)},
        bound="eps0 + eta*sigma2/(100*mu)",
        when="eta < 1/L",
    )
    return sgdcheck.judge(claim, scale="quick")


def test_reshuffling_is_searched():
    result = own_claim(lambda eta, draw, state: eta, sgdcheck.Reshuffled())
    assert (result.verdict, result.summary["exemplar"]["role"]) == ("refuted", "found")


def test_a_rule_that_gives_nan_is_no_survivor():
    with pytest.raises(sgdcheck.InputError, match="NaN"):
        own_claim(lambda eta, draw, state: eta / draw.row_norm2, sgdcheck.Uniform(2))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sgdcheck.sgd(0.1, sgdcheck.Uniform(3, replace=False)), "3 distinct rows"),
        (lambda: sgdcheck.sgd(0.1, sgdcheck.Uniform(0)), "positive whole number"),
        (lambda: sgdcheck.sgd(0.1, "cyclic"), "not a sampler"),
        (lambda: sgdcheck.sgd(lambda t: 1 / t), "inf at t = 0"),
        (lambda: sgdcheck.sgd(lambda t: 1 if t < 5 else 0), "array of times"),
        (lambda: sgdcheck.sgd("1/(mu*t)"), "unknown symbol mu"),
        (lambda: sgdcheck.method(lambda eta, draw, state: state[3], 0.1), "beyond its state"),
        (lambda: sgdcheck.sgd, "a problem and a method"),
    ],
)
def test_a_bad_method_is_explained(build, message):
    with pytest.raises(sgdcheck.InputError, match=message):
        sgdcheck.run(sgdcheck.problem([[1.0], [2.0]], [0.0, 1.0]), build(), [10])


def test_a_rule_of_ones_own_gets_a_script(root):
    claim = runpy.run_path(root / "examples" / "momentum.py")["CLAIM"]
    assert_reproduced(sgdcheck.judge(claim, scale="quick"))


def test_running_a_rule_of_ones_own():
    def halving(eta, draw, state):
        state[0] /= 2
        return eta * state[0]

    problem = sgdcheck.problem([[1.0]], [0.0], start=[8.0])
    records = sgdcheck.run(
        problem, sgdcheck.method(halving, 1.0, state=[1]), [1, 2], record=["iterate"]
    )
    assert records["iterate"].ravel().tolist() == [4, 3]


def test_a_rule_that_cannot_be_compiled_is_explained():
    method = sgdcheck.method(lambda eta, draw, state: np.ones(3).sum() * draw.nonsense, 0.1)
    with pytest.raises(sgdcheck.InputError, match="cannot be compiled"):
        sgdcheck.run(sgdcheck.problem([[1.0], [2.0]], [0.0, 1.0]), method, [1])


def test_a_verdict_does_not_depend_on_spelling():
    floor = "*eps0 + eta*sigma2/(mu*(1 - eta*L))"
    verdicts = {
        outcome("sgd-constant-step", rate + floor, when="eta <= 1/(2*L)").verdict
        for rate in ("(1 - eta*mu/0.5)**t", "(1 - 2*eta*mu)**t")
    }
    assert verdicts == {"refuted"}


def test_a_bound_without_delta_is_in_expectation_unless_it_is_said_otherwise():
    # Bottou, Curtis and Nocedal's Theorem 4.8 is true of the mean, and false of some paths.
    theorem = "eta*L*sigma**2 + 2*Delta/(eta*T)"
    options = {"quantity": "mean-gradient", "step": "c", "when": "eta <= 1/L"}
    true = outcome("ghadimi-lan", theorem, **options)
    assert true.verdict == "not-refuted"
    assert "in expectation" in repr(true)
    on_every_path = outcome("ghadimi-lan", theorem, sense="probability", **options)
    assert (on_every_path.verdict, "1 - delta" in repr(on_every_path)) == ("refuted", True)
    false = outcome("ghadimi-lan", "2*Delta/(eta*T)", **options)
    assert false.verdict == "refuted"
    assert_reproduced(false)


def test_a_constant_that_grows_like_a_logarithm_is_not_called_constant():
    bound = "C*D*sqrt(G**2 + sigma**2)/sqrt(T)"
    report = repr(outcome("projected-sgd", bound, quantity="excess", free="C"))
    assert "does not grow" not in report
    assert "Warning: it grows with T" in report
    assert "at the end of the range of last (1 to 1000)" in report


def test_a_survivors_report_says_what_was_searched(root):
    claim = runpy.run_path(root / "examples" / "implicit_sgd.py")["CLAIM"]
    result = sgdcheck.judge(claim, scale="quick")
    assert result.verdict == "not-refuted"
    assert result.summary["exemplar"]["measured"] > 0
    for words in ("on least squares", "Gaussian; diabetes", "` is ", "exactly for up to"):
        assert words in repr(result)
