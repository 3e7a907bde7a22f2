"""A project that a release wrote and built goes on building, and loses nothing of its owner's."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ODD = r"<script>x</script> a|b $\frac{ and $x$ *y* `z` [l](m) {{ 1/0 }}"
SAMPLED = f"""
import sgdcheck
CLAIM = sgdcheck.claim(
    "says " + {ODD!r}, id="sampled", source="source " + {ODD!r}, quote="quote " + {ODD!r},
    method=lambda eta: sgdcheck.method(lambda eta, draw, state: eta, eta),
    parameters={{"eta": sgdcheck.Range(1e-3, 1)}},
    bound="(1 - eta*mu)**t*eps0 + 2*eta*sigma2/mu",
    when=["eta <= 1/(2*L)", "t >= 49", "sigma2 > 0"],
)
"""


def build(*arguments, succeeds=True):
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout + done.stderr


def kept(output, path):
    """The content of the copy that the terminal names."""
    (line,) = (line for line in output.splitlines() if line.startswith(f"sgdcheck: {path} "))
    return Path(line.split()[-1]).read_text()


@pytest.mark.parametrize("release", ["7af1e14"])
def test_the_life_of_a_project(stored, monkeypatch):
    monkeypatch.chdir("project")
    mine = ["figures/mine/thesis.tex", "figures/example/sampled.png", "docs/notes.md"]
    for path in map(Path, [*mine, "notebooks/mine.ipynb"]):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (theorem := Path("papers/example/theorem_1.py")).rename("papers/example/_theorem_1.py")
    Path("papers/example/sampled.py").write_text(SAMPLED)
    Path("workflow/notebooks/tour.py").write_text(
        '# %% [markdown]\n"""\n{{ show.judged(result["sampled"]) }}\n"""\n'
        "# %%\nimport matplotlib\nassert not matplotlib.rcParams['text.usetex']\n"
    )
    Path("papers/example/_helper.py").write_text("WORD = 'one'\n")
    Path("matplotlibrc").write_text("text.usetex: True\n")

    # A true theorem that sampling cannot confirm fails no build.
    output = build()
    assert ",holds,not-refuted," in Path("figures/verdicts.csv").read_text()
    assert "did not write figures/example/sampled.png" in output
    assert {Path(name).read_text() for name in [*mine, "notebooks/mine.ipynb"]} == {"mine"}
    assert not Path("figures/example/linear-to-a-floor.png").exists()
    assert "panel,series" in kept(output, "figures/example/linear-to-a-floor.csv")

    cells = json.loads((notebook := Path("notebooks/tour.ipynb")).read_text())["cells"]
    pages = Path("figures/example/README.md").read_text(), "".join(cells[0]["source"])
    for page in pages:
        tokens = MarkdownIt().enable("table").parse(page)
        parts = [part for token in tokens for part in token.children or ()]
        texts = "".join(part.content for part in parts if part.type == "text")
        assert all(f"{field} {ODD}" in texts for field in ("says", "source", "quote"))
    readme = Path("README.md")
    assert "<script>" not in readme.read_text()

    # Its profile turns Snakemake's triggers off, which is harmless until something changes.
    assert "Nothing to be done" in build()
    (helper := Path("papers/example/_helper.py")).write_text("WORD = 'two'\n")
    assert "Delete its line 'rerun-triggers: [code]'" in build(succeeds=False)
    profile = Path("profiles/default/config.yaml")
    profile.write_text(profile.read_text().replace("rerun-triggers: [code]", ""))
    planned = build("--dry-run")
    assert "rule search_new_claim" in planned
    assert "rule notebook" in planned
    helper.write_text("WORD = 'one'\n")

    Path(mine[1]).unlink()
    assert "Your version" not in build()
    assert Path(mine[1]).exists()
    edits = {
        notebook: notebook.read_text().replace("import matplotlib", "import this"),
        readme: readme.read_text().replace("<!-- /results", "My remark.\n<!-- /results"),
        Path("docs/problems.md"): "My own problems.",
    }
    for path, text in edits.items():
        path.write_text(text)
    output = build("verify", succeeds=False)
    assert "notebooks/tour.ipynb: in the source of cell 2" in output
    output = build()
    assert {path: kept(output, path) for path in edits} == edits
    build("verify")

    theorem.write_text("import sys\nsys.exit(0)\n")
    assert "theorem_1.py, line 2: it exits" in build("verify", succeeds=False)
