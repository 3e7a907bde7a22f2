"""The prover on true and false statements, and its model against real functions and runs."""

import re
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy

import sgdcheck
from sgdcheck import Range, Start
from sgdcheck.checks.catalogue import built_in
from sgdcheck.checks.certificates.candidates import RULES
from sgdcheck.checks.certificates.obligations import Certificate, check, obligations
from sgdcheck.checks.certificates.prover import Prover
from sgdcheck.checks.certificates.region import NoProofError, Region, Theorem
from sgdcheck.checks.certificates.world import World
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.user_code import claim_in
from sgdcheck.problems.classes import function_class
from sgdcheck.problems.members import members
from sgdcheck.problems.oracle import oracle, oracle_arguments
from sgdcheck.solvers import plain

EXAMPLES = Path(__file__).parents[2] / "examples"
STEP, SHORT, STRONG = {"eta": Range(1e-3, 1)}, "eta <= 1/(2*L)", "smooth, strongly convex"
GOWER = "(1 - eta*mu)**t*eps0 + 2*eta*sigma2/mu"


@sgdcheck.algorithm(velocity=Start.ZERO)
def heavy_ball(s, f, i, eta):
    s.velocity = s.velocity / 3 + f.grad(s.w, i)
    s.w = s.w - eta * s.velocity


def sgd(on, quantity, bound, when=(), method=lambda eta: sgdcheck.sgd(eta), **more):
    given = {"on": on, "quantity": quantity, "bound": bound, "when": when, "parameters": STEP}
    return sgdcheck.claim("", method=method, **given | more)


def descent(on, quantity, bound, method=lambda L: sgdcheck.sgd(1 / L)):
    return sgd(on, quantity, bound, method=method, parameters={})


def like_theorem_1(bound, **options):
    return sgdcheck.bound("sgd-constant-step", bound, **{"when": SHORT} | options)


TRUE = {
    "Theorem 1": lambda: built_in("sgd-constant-step"),
    "Lemma 1.1": lambda: built_in("gd-fixed-step"),
    "projected SGD": lambda: built_in("projected-sgd-any-step"),
    "the sharper floor": lambda: built_in("sgd-sharp-floor"),
    "SAGA": lambda: claim_in(EXAMPLES / "saga.py"),
    "Nesterov": lambda: claim_in(EXAMPLES / "nesterov.py"),
    "Gower and others": lambda: like_theorem_1(GOWER),
    "with an exponential": lambda: like_theorem_1("exp(-t*mu*eta)*eps0 + 2.0*sigma2*eta/mu"),
    "at a slower rate": lambda: like_theorem_1("(2*eta*sigma2 + mu*eps0/(1 + eta*mu)^T)/mu"),
    "with no rate": lambda: like_theorem_1("eps0 + 10*eta*sigma2/mu"),
    "in batches": lambda: like_theorem_1(f"{GOWER}/B", batch=2),
    "with another step": lambda: like_theorem_1(GOWER, step="1/(3*L)"),
    "at the average": lambda: like_theorem_1(
        "eps0/(eta*T) + 2*eta*sigma2", when="4*eta*L <= 1", quantity="average-excess"
    ),
    "on a domain": lambda: sgd(f"{STRONG}, finite sum, domain", "distance", GOWER, SHORT),
    "Bottou and others, 4.6": lambda: sgd(
        f"{STRONG}, bounded variance",
        "excess",
        "eta*L*sigma**2/(2*mu) + (1 - eta*mu)**t*(Delta - eta*L*sigma**2/(2*mu))",
        "L <= 1/eta",
    ),
    "Bottou and others, 4.8": lambda: sgd(
        "smooth, nonconvex, bounded variance",
        "mean-gradient",
        "eta*L*sigma**2 + 2*Delta/(eta*T)",
        "eta <= 1/L",
    ),
    "at one step size": lambda: sgd("smooth, convex", "excess", "eps0/(2*eta*t)", "eta*L == 1"),
    "one update late": lambda: descent(STRONG, "distance", "(1 - mu/L)**(t - 1)*eps0"),
    "from the second update": lambda: sgd(
        "smooth, convex", "excess", "eps0/(2*eta*(t - 1))", ["eta <= 1/L", "t > 1"]
    ),
    "Polyak-Lojasiewicz": lambda: descent("smooth, PL", "excess", "(1 - mu/L)**t*Delta"),
    "convex descent": lambda: descent("smooth, convex", "excess", "2*L*eps0/(t + 4)"),
    "projected descent": lambda: descent("smooth, convex, domain", "excess", "L*eps0/(2*t)"),
    "descent on a sum": lambda: descent(
        f"{STRONG}, finite sum",
        "excess",
        "L_F*eps0/(2*t)",
        lambda L_F: sgdcheck.sgd(1 / L_F, sgdcheck.FullBatch()),
    ),
    "the best step": lambda: descent(
        STRONG,
        "distance",
        "((L - mu)/(L + mu))**(2*t)*eps0",
        lambda L, mu: sgdcheck.sgd(2 / (L + mu)),
    ),
    "a max in the rate": lambda: sgd(
        STRONG, "distance", "max(abs(1 - eta*mu), abs(1 - eta*L))**(2*t)*eps0", "eta <= min(1/L, 5)"
    ),
    "subgradients": lambda: sgd(
        "Lipschitz, convex, finite sum, domain", "least-excess", "R**2/(2*eta*T) + eta*G**2/2"
    ),
    "strongly convex subgradients": lambda: sgd(
        "Lipschitz, strongly convex, finite sum, domain",
        "distance",
        "(1 - eta*mu)**t*eps0 + eta*G**2/mu",
        "eta <= 1/mu",
    ),
    "momentum": lambda: sgd(
        "smooth, convex", "average-excess", "eps0/(eta*T)", "eta <= 1/(2*L)", heavy_ball
    ),
}


def attempt(declared, seconds=120):
    """Return the prover and its obstacle. The time is ample, so that no machine is too slow."""
    claim, context = declared if isinstance(declared, tuple) else (declared, Context())
    prover = Prover(claim, context, None, seconds)
    return prover, prover.obstacle(claim.statement)


@cache
def _proved(name):
    prover, obstacle = attempt(TRUE[name]())
    assert not obstacle
    return prover


@pytest.fixture(params=TRUE)
def prover(request):
    return _proved(request.param)


def test_its_script_proves_it_alone(prover, tmp_path):
    _, script = prover.written()
    assert "sgdcheck" not in script
    assert set(re.findall(r"^(?:from|import) (\w+)", script, re.M)) <= {
        "sympy",
        *sys.stdlib_module_names,
    }
    assert ran(script, tmp_path).stdout.startswith("Proved")


def ran(script, folder):
    (path := folder / "proof.py").write_text(script)
    return subprocess.run([sys.executable, "-I", path], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2 * eta * sigma2 / mu", "1.9 * eta * sigma2 / mu"),
        ("(1 - eta * mu) ** t", "(1 - 1.001 * eta * mu) ** t"),
        ("eta <= 1 / (2 * L)", "eta <= 1 / L"),
        ("w - eta * grad(w, i)", "w - 2 * eta * grad(w, i)"),
        (
            "'smooth', 'strongly convex', 'finite sum'",
            "'smooth', 'Polyak-Lojasiewicz', 'finite sum'",
        ),
        ("'distance'", "'excess'"),
        ("['smooth',", "['smooth', 'regulariser',"),
        ("'co-coercivity of the components',", "'strong co-coercivity of the components',"),
    ],
)
def test_the_script_rejects_another_theorem(old, new, tmp_path):
    _, script = _proved("Gower and others").written()
    assert old in script
    result = ran(script.replace(old, new), tmp_path)
    assert result.returncode and "NOT PROVED" in result.stderr


def test_theorem_1_is_displayed_as_it_is_proved_by_hand():
    (shown,), _ = _proved("Theorem 1").written()
    eta, L, mu = sympy.symbols("eta L mu")
    assert (
        sympy.expand(
            sympy.sympify(shown["letters"]["r"]["text"]) - 1 + 2 * eta * mu * (1 - eta * L)
        )
        == 0
    )
    lines = {line["rule"]: line["times"]["text"] for line in shown["steps"][1]["lines"]}
    assert lines == {
        "co-coercivity of the components": "2*eta**2",
        "strong monotonicity": "2*eta*(1 - L*eta)",
    }
    assert shown["steps"][1]["rest"]["text"] == "eta**2*sq(grad(w, i) - 2*grad(w_star, i))"


FALSE = {
    "0.999 of Ward's floor": lambda: sgdcheck.bound(
        "sgd-constant-step",
        "(1 - 2*eta*mu*(1 - eta*L))**t*eps0 + 0.999*eta*sigma2/(mu*(1 - eta*L))",
    ),
    "a floor of 1.9": lambda: like_theorem_1("(1 - eta*mu)**t*eps0 + 1.9*eta*sigma2/mu"),
    "Theorem 1 as printed": lambda: built_in("sgd-constant-step-printed"),
    "0.999 of Lemma 1.1": lambda: sgdcheck.bound("gd-fixed-step", "0.999*2*b*Delta/(eta*T)"),
    "0.999 of projected SGD's noise": lambda: sgdcheck.bound(
        "projected-sgd-any-step", "D**2/(2*eta*T) + eta*(G**2 + 0.999*sigma**2)/2"
    ),
    "0.999 of Drori and Teboulle": lambda: descent(
        "smooth, convex", "excess", "0.999*L*eps0/(4*t + 2)"
    ),
    "0.999 of the contraction": lambda: descent(STRONG, "distance", "0.999*(1 - mu/L)**(2*t)*eps0"),
    "batches of 2 as good as of 3": lambda: like_theorem_1(f"{GOWER}/3", batch=2),
    "a rate that is false only at the end of the range": lambda: sgd(
        STRONG, "distance", "(1 - eta*mu)**(2*t)*eps0", "eta <= 2.001/(L + mu)"
    ),
    "a range taken for a hypothesis": lambda: sgd(STRONG, "distance", "eps0"),
    "weight decay, which moves the fixed point": lambda: sgd(
        STRONG, "distance", "eps0", "eta <= 1/L", lambda eta: decayed(eta)
    ),
    "a gradient that vanishes on a domain": lambda: descent(
        f"{STRONG}, domain", "gradient", "L**2*eps0"
    ),
    "Jensen's inequality without convexity": lambda: descent(
        "smooth, PL", "average-excess", "L*Delta/(mu*T)"
    ),
    "the last subgradient iterate": lambda: sgd(
        "Lipschitz, convex", "excess", "eps0/(2*eta*T) + eta*G**2/2"
    ),
}


@sgdcheck.algorithm
def decayed(s, f, i, eta):
    s.w = 0.99 * s.w - eta * f.grad(s.w, i)


@pytest.mark.parametrize("name", FALSE)
def test_what_is_false_is_not_proved(name):
    prover, obstacle = attempt(FALSE[name](), seconds=10)
    assert obstacle and not prover.proofs


@pytest.mark.parametrize("name", ["Theorem 1", "Lemma 1.1", "projected SGD", "the sharper floor"])
def test_no_killed_mutant_is_proved(name, root):
    prover = _proved(name)
    claim, audit = prover.claim, pd.read_csv(root / "figures" / "audit.csv")
    killed = audit.query("claim == @claim.id and killed")["mutant"]
    assert len(killed) > 5
    for text in killed:
        bound, _, when = text.split(" <= ", 1)[1].partition(" if ")
        mutant = replace(claim.statement, bound=bound, when=tuple(filter(None, [when])))
        assert attempt(replace(claim, statement=mutant), seconds=3)[1], text
        borrowed = {mutant.text: prover.certificates[claim.statement.text]}
        assert Prover(claim, Context(), borrowed).obstacle(mutant), text


def test_a_condition_of_no_noise_is_used():
    bound = "(1 - eta*mu)**t*eps0"
    assert not attempt(like_theorem_1(bound, when=[SHORT, "sigma2 == 0"]))[1]
    assert attempt(like_theorem_1(bound, when=[SHORT, "sigma2 <= 1"]))[1]


def test_a_further_symbol_cannot_hide_the_state_from_the_check():
    update, where = {"w": "w - 100/L*grad(w)"}, {"e": "w - w_star"}
    theorem = Theorem(["smooth", "convex"], [], [], where, {}, update, [], 1, "distance", "eps0")
    constant = {"k": {"1": "1"}, "V": {"sq(e)": "1", "eps0": "-1"}}
    with pytest.raises(NoProofError):
        check(theorem, Certificate([], [], "1", constant))


def with_floor(**where):
    bound = "(1 - eta*mu)**t*eps0 + C*eta*sigma2/mu"
    return sgd(f"{STRONG}, finite sum", "distance", bound, SHORT, where=where)


def from_text(eta):
    return sgdcheck.sgd(f"{eta}/sqrt(t + 1)")


def two_faced(eta):
    return sgdcheck.sgd(3 * eta if isinstance(eta, float) else eta)


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        (lambda: built_in("adagrad-batch-large-b0"), "not linear"),
        (lambda: built_in("ghadimi-lan"), "in probability"),
        (lambda: built_in("projected-sgd"), "length of its run"),
        (lambda: built_in("importance-sampling"), "cannot be made from symbols"),
        (lambda: built_in("gd-convex"), "code of its own"),
        (lambda: claim_in(EXAMPLES / "fista.py"), "regulariser"),
        (lambda: claim_in(EXAMPLES / "heavy_ball.py"), "none of the forms"),
        (lambda: like_theorem_1("eps0/t", step="c/(t + t0)"), "changes along the run"),
        (lambda: like_theorem_1("eps0 + F_star"), "nothing of F_star"),
        (lambda: like_theorem_1("eps0 + eta*sigma2/mu/sqrt(t)"), "none of the forms"),
        (lambda: sgd(STRONG, "distance", "eps0", SHORT, two_faced), "not the same on symbols"),
        (lambda: like_theorem_1("(1 - eta*mu)**(1000*t)*eps0"), "the power 1000"),
        (lambda: with_floor(C="1.9*B", B="2"), "B has two meanings"),
        (lambda: with_floor(C=lambda L: 1.9 if np.isscalar(L) else 2), "not the same on symbols"),
        (lambda: sgd(STRONG, "distance", "eps0", SHORT, from_text), "on symbols it fails"),
        (lambda: sgd(STRONG, "distance", "eps0", "L <= 1"), "cannot use the condition L <= 1"),
        (lambda: descent("smooth, convex", "excess", "L*eps0/(t - 1)"), "not be positive at t = 1"),
        (lambda: sgd(STRONG, "distance", "eps0", SHORT, assumes=[]), "assumes less"),
        (lambda: sgd(STRONG, "distance", "eps0", SHORT, where={"L": "mu"}), "two meanings"),
        (lambda: sgd(STRONG, "distance", "eps0", hint="w**2"), "no vector"),
        (lambda: sgd(STRONG, "distance", "eps0"), "no condition limits eta"),
        (
            lambda: sgd(
                f"{STRONG}, finite sum",
                "distance",
                GOWER,
                SHORT,
                lambda eta: sgdcheck.sgd(eta, sgdcheck.Reshuffled()),
            ),
            "not independent and uniform",
        ),
    ],
)
def test_why_there_is_no_proof(declared, reason):
    assert reason in attempt(declared())[1]


def test_a_hint_with_an_unknown_name_is_refused_at_once():
    with pytest.raises(sgdcheck.InputError, match="unknown symbol previous"):
        sgd(STRONG, "distance", "eps0", hint="w - previous")


class Numbers:
    """Evaluates the prover's formulas in NumPy. A vector has a row for each outcome of a draw."""

    def __init__(self, problem, symbols, batch=1):
        self.problem, self.f = problem, oracle(**oracle_arguments(problem, np.ones(problem.n)))
        self.draws = np.array(list(product(range(problem.n), repeat=batch)))
        least = problem.constants.F_star
        self.names = symbols | {
            "i": self.draws,
            "w_star": problem.minimiser,
            "sqrt": np.sqrt,
            "grad": lambda x, i=None: self.f.grad(self.rows(x), i),
            "value": lambda x, i=None: self.f.value(self.rows(x), i).mean() - least,
            "project": lambda x: self.f.project(self.rows(x)),
            "expected": lambda x: self.rows(x).mean(axis=0),
            "dot": (dot := lambda u, v: (self.rows(u) * v).sum(axis=1).mean()),
            "sq": lambda u: dot(u, u),
        }

    def rows(self, x):
        return np.broadcast_to(x, (len(self.draws), self.problem.d)).copy()

    def __call__(self, text, **more):
        return eval(text, self.names | more)


def random_members(on, rng, count):
    of = function_class(on)
    for name, build, ranges in members(of) * count:
        with suppress(sgdcheck.InputError):
            problem = build(**{key: span.at(rng.random()) for key, span in ranges.items()})
            if "other units" not in name and problem.d < 50 and problem.n < 150:
                yield problem, {k: float(x) for k, x in of.values(problem).items()}


CLASSES = [
    *(
        f"smooth, {curvature}{noise}"
        for curvature in ("nonconvex", "convex", "PL", "strongly convex")
        for noise in (", finite sum", ", bounded variance")
    ),
    "smooth, strongly convex components, finite sum, domain",
    "smooth, Lipschitz, nonconvex, finite sum, domain",
    "smooth, convex, bounded variance, domain",
    "Lipschitz, convex, finite sum",
    "Lipschitz, convex, bounded variance, domain",
    "Lipschitz, strongly convex, finite sum, domain",
]


@pytest.mark.parametrize("on", CLASSES)
def test_each_inequality_on_random_members_of_its_class(on, rng):
    words = str(function_class(on)).split(", ")
    start, update = {"other": "0*w"}, {"w": "project(w - grad(w, i))", "other": "other"}
    theorem = Theorem(words, [], [], {}, start, update, [], 1, "excess", "Delta")
    world = World(Region(theorem, [], []), ["w"]).update()
    points = ["w", "other", "w_next", "w - other", *["w_star"] * ("nonconvex" not in on)]
    rules = [rule for rule in RULES if rule not in ("amount", "square")]
    texts = set()
    for rule, x, y in product(rules, points, points):
        with suppress(NoProofError):
            world.form(text := world.inequality(rule, x, y) or "0")
            texts.add(text)
    # At a kink, the subgradient that shows a point to be optimal need not be the oracle's.
    texts = {t for t in texts if "smooth" in on or not re.search(r"grad\(+w_star", t)}
    compiled, tried = {text: compile(text, "", "eval") for text in texts - {"0"}}, 0
    for problem, symbols in islice(random_members(on, rng, 6), 15):
        numbers, tried = Numbers(problem, symbols), tried + 1
        w, other = problem.start + rng.normal(size=(2, problem.d)) * 10 ** rng.uniform(-1, 1)
        state = {"w": numbers("project(w)", w=w), "other": other}
        state["w_next"] = numbers(update["w"], **state)
        assert numbers("sq(project(x) - x)", x=problem.start) < 1e-20
        values = {text: numbers(code, **state) for text, code in compiled.items()}
        assert min(values.values()) >= -1e-9 * max(1, *values.values()), min(values, key=values.get)
    assert tried >= 10 and len(compiled) >= 10


def test_each_obligation_along_real_runs(prover, rng):
    """The engine's own update runs. The model must give the same numbers, and they must obey it."""
    claim, context = prover.claim, prover.context
    theorem, certificate = prover.proofs[claim.statement.text]
    runs, region = claim.experiment.runs, Region(theorem, certificate.limits, certificate.roots)
    V, U = (list(certificate.coefficients.get(letter, ())) for letter in "VU")
    goals, tried = obligations(region, certificate.rate, V, U), 0
    (shown,), _ = prover.written()
    displayed = {step["goal"]: step for step in shown["steps"]}
    for problem, symbols in islice(random_members(str(runs.of), rng, 8), 12):
        at = point_of(
            region, symbols | {"L": symbols["L_F"]} if "L_F" in theorem.where else symbols, rng
        )
        given = dict.fromkeys(runs.ranges, 1.0)
        given |= {name: float(region.names[name].subs(at)) for name in theorem.parameters}
        if problem.n**theorem.batch > 2000:
            continue
        method, symbols = runs.prepared(sgdcheck.Case(problem, given), context)
        numbers, tried = Numbers(problem, symbols, theorem.batch), tried + 1

        def number(c, at=at):
            return float(c.as_expr().subs(at))

        def coefficient(letter, term, at=at):
            return float(
                sympy.sympify(certificate.coefficients[letter][term]).subs(
                    {x.name: v for x, v in at.items()}
                )
            )

        for t, (state, following) in enumerate(real_run(numbers, method, theorem, rng)):
            if 0 < numbers("value(w)", **state) < 1e-5 * abs(problem.constants.F_star):
                break  # F - F* would be lost in rounding
            after = {f"{name}_next": value for name, value in following.items()}
            for name, text in theorem.update.items():
                assert np.allclose(numbers(text, **state), following[name], rtol=1e-9, atol=1e-12)
            for name, goal in goals.items():
                if t and name.startswith(("V_0", "A_")):
                    continue
                parts = [
                    coefficient(*unknown) * number(c) * product_of(numbers, key, state | after)
                    for unknown, form in goal.parts.items()
                    for key, c in form.terms
                ]
                assert sum(parts) >= -1e-9 * sum(map(abs, parts)) - 1e-12, (name, problem.name)
                if (step := displayed.get(name)) and step["rest"]:
                    slack = as_displayed(numbers, shown["letters"], step, theorem, state | after)
                    size = 1e-7 * sum(map(abs, parts)) + 1e-10
                    assert slack * coefficient("k", "1") == pytest.approx(sum(parts), abs=size)
            step = next(goal.world for name, goal in goals.items() if "next" in name)
            for term in {*V, *U}:
                parts = [
                    number(c) * product_of(numbers, key, state | after)
                    for key, c in step.after(term).terms
                ]
                real = really_after(numbers, term, state, following, theorem.tables)
                assert sum(parts) == pytest.approx(real, abs=1e-9 * sum(map(abs, parts)) + 1e-12), (
                    term
                )
    assert tried >= 3


def as_displayed(numbers, letters, step, theorem, state):
    """Add up the lines that are shown for one obligation."""
    state = state | ({"L": numbers("L_F")} if "L_F" in theorem.where else {})
    state |= {y: numbers(x["text"], **state) for y, x in letters.items() if y.startswith("y")}
    terms = [f"({line['times']['text']})*({line['text']})" for line in step["lines"]]
    return numbers(
        " + ".join([*terms, step["rest"]["text"]]).replace("mean(", "expected("), **state
    )


def point_of(region, symbols, rng):
    """Solve for the variables of the problem's constants, and draw those of the parameters."""
    at = {}
    for name, variable in zip(region.symbols, region.variables, strict=True):
        if name in region.theorem.parameters:
            at[variable] = rng.uniform(0.05, 0.95)
        else:
            (at[variable],) = sympy.solve(region.names[name].subs(at) - symbols[name], variable)
    return at


def real_run(numbers, method, theorem, rng):
    """Yield the first states of a run, each with every state that can follow it."""
    start, update = plain.functions(method.program)
    s, eta = start(numbers.f, numbers.rows(numbers.problem.start)), method.schedule(np.arange(1))[0]
    points = {name: s.w.copy() for name in theorem.tables}  # at which its gradients were taken
    for t in range(4):
        state = deepcopy(vars(s)) | deepcopy(points)
        update(s, numbers.f, numbers.draws if method.sampler.batch else None, t, eta, {})
        yield state, vars(s) | dict.fromkeys(points, state["w"])
        k = rng.integers(len(numbers.draws))
        vars(s).update({name: np.repeat(x[[k]], len(x), axis=0) for name, x in vars(s).items()})
        for name, table in points.items():
            table[k] = state["w"][0]
            assert np.allclose(getattr(s, name)[0], numbers("grad(x, i)", x=table))


def product_of(numbers, key, state):
    vectors = [f"{atom[1:]} - mean({atom[1:]})" if atom[0] == "~" else atom for atom in key]
    text = f"dot({', '.join(vectors)})" if len(key) == 2 else key[0]
    return numbers(text.replace("mean(", "expected("), **state)


def really_after(numbers, term, state, following, tables):
    if not (table := next((name for name in tables if name in term), None)):
        return numbers(term, **following)
    is_drawn = np.eye(len(numbers.draws), dtype=bool)[..., None]
    return np.mean(
        [numbers(term, **{table: np.where(k, following[table], state[table])}) for k in is_drawn]
    )
