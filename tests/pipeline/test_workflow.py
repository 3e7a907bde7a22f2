"""The workflow as its reader meets it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import sha256
from sgdcheck.pipeline import fingerprints
from sgdcheck.pipeline.catalogue import catalogue
from sgdcheck.pipeline.study import Study

ROBBINS_MONRO = ("scale=quick", "claims=robbins-monro")


def test_the_linter_is_content(reference):
    assert "good condition" in reference.run("--lint", config=())


def test_the_manual_has_this_rule_graph(root):
    graph = subprocess.check_output([sys.executable, root / "scripts" / "rule-graph"], text=True)
    assert "solve --> judge" in graph
    assert graph in (root / "docs" / "architecture.md").read_text()


def test_the_printed_commands_can_be_pasted(fresh, reference):
    target = "results/quick-0/verdicts/two-hyperplanes.json"
    commands = re.findall(r"Shell command: (sgdcheck .*)", fresh.run(target, "-np"))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    variables = os.environ | {"PATH": path}
    subprocess.run(" && ".join(commands), shell=True, cwd=fresh.folder, env=variables, check=True)
    assert (fresh.folder / target).read_bytes() == (reference.folder / target).read_bytes()
    assert fresh.planned(target) == []


def test_a_fresh_clone_rebuilds_although_its_figures_are_committed(fresh, root):
    for name in ("figures", "notebooks", "docs"):
        shutil.copytree(root / name, fresh.folder / name)
    planned, entries = fresh.planned(config=()), catalogue().entries
    solved = {f"solve {entry.declared.experiment.name}" for entry in entries.values()}
    assert {"publish", *solved, *(f"plot {name}" for name in entries)} <= set(planned)
    assert fresh.planned("figures/steps/sgd-piecewise.png", config=()) == [
        "data proposition_1_1",
        *(f"{stage} sgd-piecewise" for stage in ("judge", "plot", "publish_figure", "search")),
        "solve proposition_1_1",
    ]


def test_other_settings_leave_the_committed_figures_alone(reference):
    assert not (reference.folder / "figures").exists()
    assert "publish" not in reference.planned(config=["seed=1"])


def test_one_core_and_three_shards_change_no_byte(fresh, reference):
    assert "2-of-3" in fresh.run(cores=1, config=(*ROBBINS_MONRO, "shards=3"))
    runs = "results/quick-0/runs/robbins_monro.npz"
    assert (fresh.folder / runs).read_bytes() == (reference.folder / runs).read_bytes()


def test_the_shared_cache_serves_twins_and_nobody_else(fresh, reference, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    shared = {"variables": {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}}
    runs, log = "results/quick-{}/runs/robbins_monro.npz", "results/quick-0/logs/solve/*.log"
    fresh.run(runs.format(0), "--cache", **shared)
    assert sorted(path.suffix for path in cache.iterdir()) == [".json"] * 2 + [".npz"] * 2
    twin = reference.copy(tmp_path / "twin", built=False)
    twin.run(runs.format(0), "--cache", **shared)
    assert not any(path.read_text() for path in twin.folder.glob(log))
    assert any(path.read_text() for path in fresh.folder.glob(log))
    assert "Nothing to be done" in twin.run(runs.format(0), "--cache", **shared)
    twin.run(runs.format(1), "--cache", config=(*ROBBINS_MONRO, "seed=1"), **shared)
    usual, other = (sha256(twin.folder / runs.format(seed)) for seed in (0, 1))
    assert other != usual == sha256(reference.folder / runs.format(0))


def test_the_report_has_the_captions(built):
    built.run("--report", "report.html")
    assert "angle between two hyperplanes" in (built.folder / "report.html").read_text()


def test_a_mistake_in_the_config_is_named(reference):
    assert "sede: no such key" in reference.run("--dry-run", config=["sede=1"], succeeds=False)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"scale": "huge"}, "scale: Input should be 'quick'"),
        ({"claims": "two-hyperplane"}, "Did you mean two-hyperplanes"),
        ({"constant_vs_piecewise": {"K": [0]}}, "constant_vs_piecewise.K.0: Input should be"),
        ({"gd_vs_adagrad": {"sigma": 1}}, "gd_vs_adagrad.sigma: no such key"),
        ({"sgd_vs_ghadimi_lan": {"problems": "iris"}}, "should be 'log_wells', 'diabetes'"),
    ],
)
def test_other_mistakes(config, message):
    with pytest.raises(InputError, match=message):
        Study(config)


def test_provenance(reference):
    made = json.loads((reference.site / "provenance.json").read_text())
    assert (made["format_version"], made["seed"], made["config"]["scale"]) == (1, 0, "quick")
    assert made["source_digest"] == fingerprints.source_digest()
    assert {"python", "numpy", "numba", "snakemake"} <= set(made["versions"])
    assert len(made["data_sha256"]) == 2
    for name, checksum in made["data_sha256"].items():
        assert sha256(reference.folder / name) == checksum
