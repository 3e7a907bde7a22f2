"""The workflow as its reader meets it."""

import json
import re
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest

import sgdcheck
from sgdcheck.checks import sources
from sgdcheck.checks.catalogue import catalogue
from sgdcheck.checks.study import Study
from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import PACKAGE, sha256

ROBBINS_MONRO = ("scale=quick", "claims=robbins-monro")
RUNS = "results/quick-{}/runs/robbins_monro.csv"


def test_the_linter_is_content(reference):
    assert "good condition" in reference.run("--lint", config=())


def test_the_manual_has_this_rule_graph(root):
    graph = subprocess.check_output([sys.executable, root / "scripts" / "rule-graph"], text=True)
    drawn = (root / "docs" / "rule-graph.svg").read_text()
    edges = set(re.findall(r"(\w+) -> (\w+)", graph))
    assert ("solve", "judge") in edges
    assert edges == set(re.findall(r"<title>(\w+)&#45;&gt;(\w+)", drawn))


def test_a_fresh_clone_rebuilds_all_but_the_search(fresh, root):
    for name in ("figures", "notebooks", "docs"):
        shutil.copytree(root / name, fresh.folder / name)
    planned = fresh.planned(config=())
    assert {"publish", *(f"solve_{name}" for name in catalogue().chapters)} <= set(planned)
    assert not [job for job in planned if "search" in job]
    assert len(planned) <= 80
    assert "publish_figure kaczmarz two-hyperplanes" in fresh.planned(
        "figures/kaczmarz/two-hyperplanes.png", config=()
    )
    fresh.run("--delete-all-output", config=())
    assert len(list(fresh.folder.glob("figures/**/*.png"))) == len(
        list(root.glob("figures/**/*.png"))
    )


@pytest.mark.parametrize("scale", ["quick", "thorough"])
def test_the_jobs_get_the_grids_that_were_given(fresh, scale):
    with (fresh.folder / "Snakefile").open("a") as snakefile:
        snakefile.write(
            "\nprint('is complete:', replication.Study(replication.SITE_CONFIG({})).is_complete)\n"
        )
    assert "is complete: True" in fresh.run("--list-rules", config=[f"scale={scale}"])


def test_other_settings_leave_the_committed_figures_alone(reference):
    assert not (reference.folder / "figures").exists()
    assert "publish" not in reference.planned(config=["seed=1"])


def test_one_core_and_three_shards_change_no_byte(fresh, reference):
    assert "2-of-3" in fresh.run(RUNS.format(0), cores=1, config=(*ROBBINS_MONRO, "shards=3"))
    assert sha256(fresh.folder / RUNS.format(0)) == sha256(reference.folder / RUNS.format(0))


def test_the_runs_are_a_table_that_one_can_plot(reference):
    runs = pd.read_csv(reference.folder / "results/quick-0/runs/two_hyperplanes.csv")
    rows = runs.query("case == 'θ = 45°' and quantity == 'norm'")
    assert len(rows) == 20
    assert rows["value"].tolist() == pytest.approx(np.cos(np.pi / 4) ** (2 * rows["k"] - 1))


def test_the_shared_cache_serves_twins_and_nobody_else(fresh, reference, tmp_path):
    (cache := tmp_path / "cache").mkdir()

    def computed(project, *config):
        variables = {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}
        target = f"results/quick-{len(config)}/verdicts/robbins-monro.json"
        output = project.run(
            target, "--cache", config=(*ROBBINS_MONRO, *config), variables=variables
        )
        return output.count("Moving output file"), sha256(project.folder / target)

    count, verdict = computed(fresh)
    assert count == 3  # the runs, their notes and the judged chapter
    twin = reference.copy(tmp_path / "twin", built=False)
    assert computed(twin) == (0, verdict)
    assert computed(twin, "seed=1") not in [(0, verdict), (count, verdict)]
    (twin.folder / "src/sgdcheck/papers/ward2022/numbers.txt").write_text("a method may read it")
    assert computed(twin) == (count, verdict)


def test_the_comparisons_on_grids_too_small_for_their_usual_findings(fresh):
    grids = {
        "constant_vs_piecewise": {"problems": "Gaussian", "K": 1},
        "gd_vs_adagrad": {"problems": "diabetes", "b0": 2, "T": 5},
        "sgd_vs_ghadimi_lan": {
            "problems": "log_wells",
            "sigma": [0.1, 1],
            "T": 10,
            "replicates": 3,
        },
    }
    config = [f"{name}={json.dumps(grid)}" for name, grid in grids.items()]
    fresh.run(
        *grids, "results/quick-0/paper/figures/comparisons.png", config=["scale=quick", *config]
    )
    findings = {
        path.stem: json.loads(path.read_text())["conclusion"]
        for path in fresh.folder.glob("results/quick-0/verdicts/*.json")
    }
    assert len(findings) == 8
    assert findings["adagrad-against-tuned"].startswith("Too few runs met the target")
    assert "poor choice" not in findings["piecewise-against-tuned"]
    assert not any(re.search(r"\bwins?\b", finding) for finding in findings.values())
    (table,) = fresh.folder.glob("results/quick-0/paper/figures/*/tuned-against-adaptive-table.csv")
    assert pd.read_csv(table)["sigma"].tolist() == [0.1, 1]


def test_the_comparisons_use_the_public_interface_alone(root):
    scripts = [*root.glob("workflow/scripts/*/*.py"), root / "workflow/scripts/make_problem.py"]
    used = {name for path in scripts for name in re.findall(r"sgdcheck\.(\w+)", path.read_text())}
    assert {"run", "save_figure"} <= used <= set(sgdcheck.__all__)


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
    assert made["source_digest"] == sources.digest(sources.files_in(PACKAGE))
    assert {"python", "numpy", "numba", "snakemake"} <= set(made["versions"])


def test_the_conda_environment_has_the_locked_versions(root):
    packages = tomllib.loads((root / "uv.lock").read_text())["package"]
    locked = {(package["name"], package["version"]) for package in packages}
    for file in ("environment.yml", "template/environment.yml"):
        pinned = dict(re.findall(r"- (?!python)([\w-]+)==?(\S+)", (root / file).read_text()))
        assert pinned.keys() >= {"snakemake", "numpy", "matplotlib", "seaborn", "jupyter"}
        assert set(pinned.items()) <= locked
