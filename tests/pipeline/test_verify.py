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


def test_verify_misses_no_figure(built, figures):
    (figures / "noise" / "robbins-monro.png").rename(figures / "noise" / "other.png")
    output = built.run("verify", succeeds=False)
    assert "robbins-monro.png: missing" in output
    assert "other.png: the pipeline does not make it" in output


def test_publishing_keeps_rounding_and_shows_a_change(built, figures):
    def publish():
        command = "job publish --out published.json --config scale=quick "
        command += "claims=two-hyperplanes,robbins-monro"
        subprocess.run(
            [Path(sys.executable).with_name("sgdcheck"), *command.split()],
            cwd=built.folder,
            check=True,
        )
        return json.loads((built.folder / "published.json").read_text())["replaced"]

    rounded, changed = figures / "kaczmarz/two-hyperplanes.csv", figures / "noise/robbins-monro.csv"
    rounded.write_text(text := rounded.read_text().replace("0.984808", "0.984809", 1))
    changed.write_text(changed.read_text().replace(",line,1,", ",line,1.01,", 1))
    assert publish() == ["figures/noise/robbins-monro.csv"]
    assert rounded.read_text() == text
    # Once this folder has built before, even the least change is known to be no rounding.
    rebuilt = built.site / "figures/kaczmarz/two-hyperplanes.csv"
    rebuilt.write_text(text.replace("0.984809", "0.984807", 1))
    assert publish() == ["figures/kaczmarz/two-hyperplanes.csv"]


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
