import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from sgdcheck.report.notebook_comparison import differing_notebook


@pytest.fixture
def figures(built):
    return shutil.copytree(built.site / "figures", built.folder / "figures")


def test_verify_passes_on_what_the_pipeline_made_but_for_its_last_digits(built, figures):
    numbers = figures / "kaczmarz" / "two-hyperplanes.csv"
    assert "0.984808" in numbers.read_text()
    numbers.write_text(numbers.read_text().replace("0.984808", "0.984809", 1))
    built.run("verify")
    assert "matches" in next(built.folder.glob("results/*/logs/*/*/verify.log")).read_text()


def test_verify_names_each_fault_and_changes_nothing(built, figures):
    numbers = figures / "kaczmarz" / "two-hyperplanes.csv"
    numbers.write_text(numbers.read_text().replace("0.984808", "0.985808", 1))
    picture = Image.open(figures / "noise" / "robbins-monro.png")
    ImageDraw.Draw(picture).line([200, 300, 230, 320], fill="black", width=2)
    picture.save(figures / "noise" / "robbins-monro.png")
    verdicts = figures / "verdicts.csv"
    verdicts.write_text(verdicts.read_text().replace("holds,holds", "holds,refuted"))
    output = built.run("verify", succeeds=False)
    assert "two-hyperplanes.csv: line 2" in output
    assert "robbins-monro.png: is not the picture of its numbers" in output
    assert "verdicts.csv: differs" in output
    assert "holds,refuted" in verdicts.read_text()


def publish(project, claims="two-hyperplanes,robbins-monro"):
    command = f"job publish --out published.json --config scale=quick claims={claims}"
    executable = Path(sys.executable).with_name("sgdcheck")
    subprocess.run([executable, *command.split()], cwd=project.folder, check=True)
    return json.loads((project.folder / "published.json").read_text())["replaced"]


def test_verify_misses_no_figure_and_minds_no_other_file(built, figures):
    (figures / "noise" / "robbins-monro.png").rename(figures / "noise" / "other.png")
    output = built.run("verify", succeeds=False)
    assert "robbins-monro.png: missing" in output
    assert "other.png" not in output


def test_a_figure_that_is_no_longer_made_is_stale(built):
    publish(built)
    fewer = ("scale=quick", "claims=two-hyperplanes")
    output = built.run("verify", config=fewer, succeeds=False)
    assert "robbins-monro.png: the pipeline no longer makes it" in output
    publish(built, "two-hyperplanes")
    assert not list(built.folder.glob("figures/noise/*"))
    assert not (built.folder / "kept").exists()  # nobody had edited anything


def test_a_first_build_leaves_a_strangers_files_alone(built):
    theirs = [built.folder / "figures" / name for name in ("README.md", "claims.json", "a.png")]
    theirs[0].parent.mkdir()
    for path in theirs:
        path.write_text("[]")
    for _ in range(2):
        publish(built)
    assert {path.read_text() for path in theirs} == {"[]"}
    assert (built.folder / "figures" / "verdicts.csv").exists()


def test_publishing_keeps_rounding_and_shows_a_change(built, figures):
    rounded, changed = figures / "kaczmarz/two-hyperplanes.csv", figures / "noise/robbins-monro.csv"
    rounded.write_text(text := rounded.read_text().replace("0.984808", "0.984809", 1))
    changed.write_text(changed.read_text().replace(",line,1,", ",line,1.01,", 1))
    assert publish(built) == ["figures/noise/robbins-monro.csv"]
    assert rounded.read_text() == text
    # Once this folder has built before, even the least change is known to be no rounding.
    rebuilt = built.site / "figures/kaczmarz/two-hyperplanes.csv"
    rebuilt.write_text(text.replace("0.984809", "0.984807", 1))
    assert publish(built) == ["figures/kaczmarz/two-hyperplanes.csv"]


def test_a_stale_notebook_is_noticed(root, tmp_path):
    rebuilt = root / "notebooks" / "00-tour.ipynb"
    assert differing_notebook(rebuilt, rebuilt, root / "figures") is None
    for old, new in (("ten-minute", "long"), ("| holds | ", "| holds | 1"), ("iVBOR", "AAAAA")):
        (stale := tmp_path / "stale.ipynb").write_text(rebuilt.read_text().replace(old, new, 1))
        assert json.loads(stale.read_text()) != json.loads(rebuilt.read_text())
        assert differing_notebook(stale, rebuilt, root / "figures")


def test_a_notebook_runs_in_this_python_and_an_error_in_it_fails_its_rule(built, tmp_path):
    (kernel := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["false"], "display_name": "another Python"}')
    (built.folder / "workflow" / "notebooks" / "broken.py").write_text("# %%\n1 / 0\n")
    target = built.site.relative_to(built.folder) / "notebooks" / "broken.ipynb"
    output = built.run(str(target), succeeds=False, variables={"JUPYTER_PATH": str(tmp_path)})
    assert "ZeroDivisionError" in output
