"""What reruns is exactly what changed, with or without Snakemake's own records."""

import json
import shutil

import pytest

from sgdcheck.pipeline import fingerprints

RESULT = "papers/ward2022/two_hyperplanes.py"
DRAWN = ["check", "gallery", "plot two-hyperplanes"]
JUDGED = sorted([*DRAWN, "judge two-hyperplanes"])
SOLVED = sorted([*JUDGED, "solve two_hyperplanes"])


def test_a_copy_does_nothing_and_neither_does_touch(built):
    shutil.rmtree(built.folder / ".snakemake")
    for pattern in ("results/*/runs/*", "results/*/data/*", "src/**/*.py", "workflow/**/*.smk"):
        for path in built.folder.glob(pattern):
            path.touch()
    assert "Nothing to be done" in built.run()


@pytest.mark.parametrize(
    ("edit", "jobs"),
    [
        ((RESULT, "Three angles", "Angles"), DRAWN),
        ((RESULT, "converge linearly", "converge"), ["check", "gallery", "judge two-hyperplanes"]),
        ((RESULT, "np.arange(1, 21)", "np.arange(1, 22)"), SOLVED),
        ((RESULT, "(10, 25, 45)", "(10, 25)"), sorted([*SOLVED, "data two_hyperplanes"])),
        (("plots/style.py", '"#ededed"', '"#ff0000"'), sorted([*DRAWN, "plot robbins-monro"])),
    ],
    ids=["title", "words", "runs", "cases", "style"],
)
def test_an_edit(built, edit, jobs):
    shutil.rmtree(built.folder / ".snakemake")
    built.edit(*edit)
    assert built.planned() == jobs


def test_a_bound_reruns_no_solver_and_a_surprise_fails_the_run(built):
    built.edit(RESULT, "2*k - 1", "2*k")
    assert built.planned() == JUDGED
    assert "two-hyperplanes: expected holds, but it came out refuted" in built.run(succeeds=False)
    assert b"holds,refuted" in built.results()["verdicts.csv"]


def test_a_method_reruns_what_uses_it_with_the_new_code(built):
    built.edit("methods/kaczmarz.py", "eta / norm2", "0.5 * eta / norm2")
    output = built.run(succeeds=False)
    assert "experiment=robbins_monro" not in output
    assert b"holds,refuted" in built.results()["verdicts.csv"]


def test_a_title_reruns_no_search_and_a_bound_only_its_own(built):
    def fingerprints_of_searches():
        output = built.run("-np", config=["claims=projected-step,projected-step-printed"])
        commands = (line.split() for line in output.splitlines() if "job search" in line)
        return {words[5]: words[words.index("--fingerprint") + 1] for words in commands}

    before = fingerprints_of_searches()
    built.edit("papers/kale10/one_step.py", "One update's inequality is", "It is")
    built.edit("papers/kale10/one_step.py", "after/(2*eta))", "after/(3*eta))")
    after = fingerprints_of_searches()
    assert [name for name in before if before[name] != after[name]] == ["projected-step-printed"]


def test_a_grid_reruns_its_own_comparison_and_publishes_nothing(built):
    def grid(**keys):
        return ["scale=quick", f"constant_vs_piecewise={json.dumps(keys)}"]

    built.run("constant_vs_piecewise", config=grid(problems="Gaussian", K=[2, 1]))
    (table,) = built.folder.glob("results/quick-0/paper/figures/steps/*-table.csv")
    assert [line[:10] for line in table.read_text().splitlines()[1:]] == [
        "Gaussian,1",
        "Gaussian,2",
    ]
    drawn = ["judge constant-against-piecewise", "plot constant-against-piecewise"]
    solved = ["solve constant_vs_piecewise"]
    more = grid(problems=["Gaussian", "wine"], K=[1, 2])
    assert built.planned("constant_vs_piecewise", config=more) == [
        "data constant_vs_piecewise",
        *drawn,
        *solved,
    ]
    further = grid(problems="Gaussian", K=[1, 3])
    assert built.planned("constant_vs_piecewise", config=further) == [*drawn, *solved]
    assert "publish" not in built.planned(config=further[1:])


def test_a_data_file_is_an_input_and_its_report_spares_other_files(fresh):
    (table := fresh.folder / "t.csv").write_text("a,y\n1,1\n2,0\n3,2\n")
    entry = '{"name": "tiny", "path": "t.csv", "budget": 20}'
    config, report = ["scale=quick", "claims=[]", f"datasets=[{entry}]"], "results/*/reports/*"
    assert "input: t.csv" in fresh.run(config=config)
    table.touch()
    assert fresh.planned(config=config) == []
    table.write_text("a,y\n1,1\n2,0\n3,3\n")
    assert fresh.planned(config=config) == ["data_report tiny"]
    (folder,) = fresh.folder.glob(report)
    for name in ("notes.txt", "fit_numpy.py"):
        (folder / name).write_text("mine")
    assert "fit_numpy.py has been changed since" in fresh.run(config=config)
    mine = [folder / "notes.txt", *fresh.folder.glob(f"kept/*/{report}/fit_numpy.py")]
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_every_numerical_library_counts(monkeypatch):
    digest = fingerprints.code_digest.__wrapped__
    before = digest("sgdcheck.api")
    for name in ("pandas", "duckdb", "cvxpy", "clarabel", "mpmath", "llvmlite", "python"):
        with monkeypatch.context() as patch:
            patch.setitem(fingerprints.versions(), name, fingerprints.versions()[name] + "1")
            assert digest("sgdcheck.api") != before
