"""Each documented command and flag, run into a folder that a release filled."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sgdcheck
from sgdcheck.cli import main

MANNER = ["--scale", "quick", "--seed", "1", "--cores", "2"]
VERDICTS = ["claim", "source", "expected", "verdict", "evidence", "cases", "tightness", "figure"]
CASES = ["claim", "case", "role", "verdict", "evidence", "tightness", "measured", "bound", "note"]
DROPPED = {"excess, reshuffled", "epochs, reshuffled"}


def contents(folder):
    """Each file, with its columns or its keys."""

    def fields(path):
        if path.suffix == ".json":
            return set(json.loads(path.read_text()))
        is_documented = path.suffix == ".csv" and not path.stem.endswith("-table")
        return set(pd.read_csv(path)) - DROPPED if is_documented else set()

    files = (path for path in Path(folder).rglob("*.*") if ".sgdcheck" not in path.parts)
    return {str(path): fields(path) for path in files}


@pytest.mark.parametrize(
    ("release", "name"),
    [
        *(("cf32f5e", name) for name in ("reproduce/figures", "data", "bound", "free", "claim")),
        *(("7af1e14", name) for name in ("project/figures", "data", "bound", "claim")),
    ],
)
def test_stored_results_open_whole(stored, name):
    results, written = sgdcheck.Results(folder=name), Path(name, "claims.json").read_text()
    assert list(results.table("verdicts")) == VERDICTS
    assert list(results.table("cases")) == CASES
    for entry in json.loads(written)["entries"]:
        assert entry.items() <= results[entry["id"]].items()
        if entry["figure"]["panels"]:
            results.show(entry["id"])


def test_the_methods_of_results(stored, monkeypatch):
    shown = []
    monkeypatch.setattr("sgdcheck.report.reader.display", lambda item, **_: shown.append(item.data))
    monkeypatch.chdir("reproduce/print")
    results = sgdcheck.Results()
    assert results.errata() == ["piecewise-beats-constant-printed", "projected-step-printed"]
    assert results.bound("gd-fixed-step", b=3, Delta=1, eta=1, T=np.array([1, 2])).tolist() == [
        6,
        3,
    ]
    assert list(results.table("audit"))[:4] == ["claim", "mutant", "killed", "witness"]
    assert list(results.table("constants")) == ["claim", "kind", "place", "direction", "factor"]
    results.show("tightness")
    results.show_erratum("projected-step-printed")
    results.show_table(results.table("constant-against-piecewise"), "My caption")
    assert shown[1].startswith(b"\x89PNG")
    assert "Drop the inner factor" in shown[2]
    assert shown[3].startswith("My caption") and "7,398" in shown[3]


@pytest.mark.parametrize(
    ("release", "out", "command", "status"),
    [
        ("7af1e14", "data", "data table.csv --intercept --eps 0.1 --budget 100 --out", 0),
        (
            "7af1e14",
            "bound",
            "bound --like ghadimi-lan --bound L*Delta/T --sense probability --out",
            1,
        ),
        ("7af1e14", "claim", "claim heavy_ball.py --out", 1),
        (
            "cf32f5e",
            "data",
            "data table.csv --eps 0.1 --budget 100 --batch 1 --step 1/(L+mu*t) --out",
            0,
        ),
        (
            "cf32f5e",
            "bound",
            "bound --like sgd-constant-step --bound eps0/99 --when t>1 --only-when eta<1/L "
            "--step c/(t+t0) --quantity excess --batch 2 --out",
            1,
        ),
        ("cf32f5e", "free", "bound --like projected-sgd --bound C*D*(G+sigma) --free C --out", 0),
        ("cf32f5e", "claim", "claim momentum.py --out", 1),
        (
            "cf32f5e",
            "reproduce",
            "reproduce --medium slides --claims two-hyperplanes,projected-step,gd-fixed-step,"
            "projected-step-printed,piecewise-beats-constant,piecewise-beats-constant-printed,"
            "constant-against-piecewise",
            0,
        ),
    ],
)
def test_a_command_writes_all_that_it_wrote_before(stored, out, command, status):
    before = contents(out)
    assert main([*command.split(), out, *MANNER]) == status
    after = contents(out)
    assert not [name for name, fields in before.items() if not fields <= after.get(name, {0})]
    assert set(before) <= set(after)
    assert json.loads(Path(out, "provenance.json").read_text())["seed"] == 1


def test_the_flags_for_reading(stored, capsys):
    Path("t.dat").write_text("A title\ny;u;é;v\na;1,5;p;0\nb;2;q;0\nb;;q;0\na;4;p;0\n", "cp1252")
    command = (
        "constants t.dat --json --format csv --separator ; --decimal , --encoding cp1252 --skip 1 "
        "--header yes --target y --features u,é --loss logistic --ridge 0.5 --intercept "
        "--standardize --missing drop --text drop --seed 1"
    )
    assert main(command.split()) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["n"], found["d"], found["mu"]) == (3, 2, 0.5)
    Path("u.csv").write_text("x;y\n1'000;1\n2'000;-9\n3'000;3\nsource: us\n")
    command = "constants u.csv --json --thousands ' --na=-9 --missing drop --footer 1"
    assert main(command.split()) == 0
    assert json.loads(capsys.readouterr().out)["w_star"] == pytest.approx([1e-3])
    np.save("A.npy", np.eye(2))
    np.save("b.npy", [3.0, 4.0])
    assert main(["constants", "A.npy", "--rhs", "b.npy", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["w_star"] == pytest.approx([3, 4])


def test_list_show_and_bad_input(capsys):
    assert [main(["list"]), main(["show", "ghadimi-lan"]), main(["show", "nothing"])] == [0, 0, 2]
    assert "*ghadimi-lan " in capsys.readouterr().out


GRIDS = {
    "constant_vs_piecewise": {"problems": ["Gaussian", "wine"], "K": [1, 24]},
    "gd_vs_adagrad": {"problems": "breast_cancer", "b0": [0.1], "T": 100},
    "sgd_vs_ghadimi_lan": {
        "problems": "log_wells",
        "sigma": [0.1, 1],
        "T": [10],
        "b0": 2,
        "replicates": 3,
    },
}
CHAPTERS = "noise,kaczmarz,steps,batch_adagrad,stochastic_adagrad,projected,networks"


@pytest.mark.parametrize(
    ("target", "config", "outputs"),
    [
        ("all", {}, ["figures/verdicts.csv", "figures/audit.csv", "notebooks/00-tour.ipynb"]),
        ("verify", {}, ["results/default-0/paper/provenance.json", "rule verify"]),
        *((name, {}, [f"rule {name}_solve"]) for name in GRIDS),
        ("all", GRIDS, ["results/default-0/paper/figures/steps/constant-against-piecewise.png"]),
        ("figures/steps/sgd-piecewise.png", {}, ["figures/steps/sgd-piecewise.png"]),
        (
            "all",
            {"seed": 3, "scale": "thorough", "claims": CHAPTERS, "medium": "slides", "shards": 2},
            ["results/thorough-3/slides/figures/verdicts.csv", "1-of-2"],
        ),
        (
            "all",
            {
                "claims": [],
                "datasets": [{"name": "mine", "path": "table.csv", "target": "y", "budget": 50}],
                "conjecture": {"like": "gd-fixed-step", "bound": "L", "when": ["T > 1"]},
            },
            ["results/default-0/reports/data-mine", "results/default-0/reports/own"],
        ),
        ("all", {"claims": [], "claim_file": "momentum.py"}, ["results/default-0/reports/own"]),
    ],
)
def test_targets_and_config_keys(stored, root, target, config, outputs):
    Path("config.json").write_text(json.dumps(config | {"shards": config.get("shards", 1)}))
    command = [sys.executable, "-m", "snakemake", target, "--snakefile", root / "Snakefile"]
    command += ["--cores", "all", "--dry-run", "--configfile", "config.json"]
    planned = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not [output for output in outputs if output not in planned]
