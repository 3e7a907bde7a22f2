"""Each documented function and argument, by its name and in its place."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import sgdcheck

X, Y = [[1.0, 0.0], [0.0, 2.0], [1.0, 1.0]], [1.0, 1.0, 3.0]
CLAIMS = list(csv.DictReader(Path(__file__).with_name("claims-0.1.0.csv").open()))


def test_constants_of_arrays_and_sparse_matrices():
    best = np.linalg.lstsq(X, Y)[0]
    for rows in (X, np.array(X), csr_array(X)):
        found = sgdcheck.constants(data=rows, targets=Y)
        assert (found["n"], found["d"], found["L_max"]) == (3, 2, 4)
        assert found["w_star"] == pytest.approx(best)
        assert {"L_F", "L_mean", "mu", "sigma2", "F_star", "eps0", "Delta", "weights"} <= set(found)


def test_the_options_for_a_table():
    table = pd.DataFrame(
        {"y": list("abbab"), "u": [1, 2, np.nan, 4, 3], "v": list("ppqqp"), "unused": range(5)}
    )
    options = {"target": "Y", "features": ["u", "v"], "loss": "logistic", "ridge": 0.5}
    options |= {"intercept": True, "standardize": True}
    found = sgdcheck.constants(table, missing="drop", text="drop", **options)
    assert (found["n"], found["d"], found["mu"]) == (4, 2, 0.5)
    problem = sgdcheck.problem(table, missing="mean", text="one-hot", name="mine", **options)
    assert sgdcheck.run(problem, sgdcheck.sgd(0), [1], record=["iterate"])["iterate"].size > 2


def halved(eta, draw, state):
    state[0] /= 2
    known = draw.t + draw.gradient_norm2 + draw.row_norm2 + draw.prediction + draw.target
    return eta * state[0] * (known == 0 + 4 + 1 + 2 + 0)


def signed(eta, g, state):
    return eta * state[0] * (g > 0)


@pytest.mark.parametrize(
    ("method", "after"),
    [
        (sgdcheck.sgd(step=0.25, sampler=sgdcheck.Uniform(batch=2, replace=True)), 1.5),
        (sgdcheck.sgd("1/(t + 4)", sgdcheck.Reshuffled(batch=1)), 1.5),
        (sgdcheck.sgd(lambda t: 0.25 + t, sgdcheck.FullBatch()), 1.5),
        (sgdcheck.adagrad_norm(eta=1, b0=12**0.5, sampler=sgdcheck.Cyclic()), 1.5),
        (sgdcheck.coordinate_adagrad(eta=1, b0=12**0.5, sampler=sgdcheck.Uniform(1, False)), 1.5),
        (sgdcheck.rmsprop(eta=0.1**0.5, sampler=sgdcheck.Uniform()), 1),
        (sgdcheck.adam(eta=0.5, sampler=sgdcheck.Uniform()), 1.5),
        (sgdcheck.kaczmarz(sampler=sgdcheck.Cyclic()), 0),
        (sgdcheck.method(update=halved, step=0.5, state=[1], sampler=sgdcheck.Uniform()), 1.5),
        (sgdcheck.method(signed, 0.25, state=[2], coordinatewise=True), 1.5),
    ],
)
def test_one_update_of_each_method(method, after):
    problem = sgdcheck.problem([[1.0]], [0.0], start=[2.0])
    records = sgdcheck.run(problem, method, [1], record=["iterate"])
    assert records["iterate"].item() == pytest.approx(after)


def test_the_records():
    expected = {"distance": 0.25, "excess": 0.125, "gradient": 0.25, "iterate": 0.5, "average": 1.5}
    expected |= {"average-distance": 2.25, "average-excess": 1.125}
    problem = sgdcheck.problem(data=[[1.0]], targets=[0.0], start=[2.0])
    records = sgdcheck.run(
        problem=problem,
        method=sgdcheck.sgd(0.5),
        times=[1, 2],
        record=expected,
        replicates=3,
        seed=1,
    )
    assert {name: records[name][1, 2].item() for name in expected} == expected
    assert records.diverged.shape == records["distance"].shape == (2, 3)
    assert sgdcheck.run(problem, sgdcheck.sgd(1e9), [99]).diverged.all()


def test_a_bound_and_its_outcome(tmp_path):
    bound = sgdcheck.bound(
        like="sgd-constant-step",
        bound="eps0/(100*B)",
        when=["t > 1"],
        only_when="eta < 1/L",
        step="c/(t + t0)",
        quantity="average-distance",
        batch=2,
    )
    outcome = sgdcheck.judge(claim=bound, seed=1, scale="quick")
    assert outcome.verdict == outcome.summary["verdict"] == "refuted"
    assert outcome.tightness > 1
    assert {"case", "role", "verdict", "measured", "bound"} <= set(outcome.cases)
    assert list(outcome.numbers)[:8] == ["panel", "series", "mark", "x", "y", "low", "high", "z"]
    exec(outcome.script, {})
    outcome.save_figure(tmp_path / "figure.png")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_a_claim():
    claim = sgdcheck.claim(
        says="A short step keeps the loss below its start and the noise.",
        method=lambda share, halvings, L: sgdcheck.sgd(share / (2**halvings * L)),
        bound="L_F*(eps0 + 2*sigma2/(mu*L))",
        parameters={
            "share": sgdcheck.Range(low=0.01, high=1, zero=True),
            "halvings": sgdcheck.Range(0, 3, integer=True),
        },
        when=["share <= 1/2"],
        quantity="excess",
        problems=[sgdcheck.problem(X, Y)],
    )
    outcome = sgdcheck.judge(claim, scale="quick")
    assert outcome.verdict == "not-refuted"
    assert "user" in set(outcome.cases["role"])


def test_an_algorithm_and_its_state():
    starts = {start.name.lower(): start for start in sgdcheck.Start}
    assert list(starts) == ["iterate", "zero", "gradient", "zero_table", "gradient_table"]

    @sgdcheck.algorithm(b2="b0**2", count=1, **starts)
    def everything(s, f, i, eta, b0):
        vectors = s.iterate + s.zero + s.gradient + s.zero_table[i] + s.gradient_table[i]
        numbers = f.value(s.w, i) + f.value(s.w) + f.n + f.pick([5], i) + f.row_norm2(i)
        moved = s.w - eta * (
            vectors + f.grad(s.w, i) + f.grad(s.w) + numbers + s.b2 + s.count + s.t
        )
        s.w = f.prox(f.project(moved), eta)

    method = everything(eta=0.5, b0=3, sampler=sgdcheck.Weighted(probabilities=[1], corrected=True))
    problem = sgdcheck.problem([[1.0]], [0.0], start=[2.0])
    records = sgdcheck.run(problem, method, [1], record=["iterate", "least-excess"], cores=1)
    assert records["iterate"].item() == 2 - 0.5 * (6 + 4 + 11 + 9 + 1)
    assert records["least-excess"].item() == 2


def test_a_papers_claim_on_a_named_class():
    claim = sgdcheck.claim(
        "Descent halves every gradient at once.",
        method=lambda L: sgdcheck.sgd(1 / L),
        bound="L*Delta/(10*T)",
        on="smooth, nonconvex, bounded variance",
        quantity="least-gradient",
        sense="probability",
        id="halving",
        source="Lemma 1",
        quote="It halves.",
        correction="It does not.",
        title="Not halved",
    )
    summary = sgdcheck.judge(claim, scale="quick", cores=1).summary
    assert (summary["id"], summary["expected"], summary["verdict"]) == ("halving", *["refuted"] * 2)


def test_read_data_and_the_workflow():
    rows, targets = sgdcheck.read_data(X, Y, intercept=True)
    assert (rows.tolist(), targets.tolist()) == ([[*row, 1.0] for row in X], Y)
    assert sgdcheck.WORKFLOW.is_file()


def test_check_data(tmp_path):
    options = {"eps": 0.1, "budget": 50, "batch": 2, "step": "1/(L + mu*t)", "ridge": 0.1}
    verdicts = sgdcheck.check_data(X, Y, out=tmp_path, **options).set_index("claim")["verdict"]
    assert verdicts["sgd-constant-step"] == "holds"
    assert "your own" in set(pd.read_csv(tmp_path / "ranking.csv")["candidate"])


def test_bad_input_raises_a_value_error():
    with pytest.raises(sgdcheck.InputError) as caught:
        sgdcheck.judge("no-such-claim")
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("row", CLAIMS, ids=lambda row: row["id"])
def test_each_id_keeps_its_figure_symbols_quantities_and_options(row, root):
    assert all((root / "figures" / f"{row['figure']}.{kind}").exists() for kind in ("png", "csv"))
    every_symbol = " + ".join(["1", *row["symbols"].split()])
    options = {name: {"step": "c", "batch": 2}[name] for name in row["options"].split()}
    for quantity in row["quantities"].split():
        assert sgdcheck.bound(row["id"], every_symbol, quantity=quantity, **options)
