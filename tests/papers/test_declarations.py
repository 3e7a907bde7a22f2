"""What the papers' modules declare, and the scripts of their counterexamples."""

import runpy
from pathlib import Path

import pytest

import sgdcheck
from sgdcheck.checks.catalogue import built_in, catalogue
from sgdcheck.checks.claim import Claim

FIGURES = Path(__file__).parents[2] / "figures"
DECLARED = [entry.declared for entry in catalogue().entries.values()]
CLAIMS = [claim for claim in DECLARED if isinstance(claim, Claim)]
REFUTED = {claim.id for claim in CLAIMS if claim.expected == "refuted"}
COUNTEREXAMPLES = [path for path in sorted(FIGURES.glob("*/*.py")) if path.stem in REFUTED]


def test_each_erratum_and_remark_quotes_its_source():
    assert [c.id for c in CLAIMS if (c.erratum or c.kind == "remark") and not c.quote] == []


def test_each_erratum_has_a_true_correction():
    false = [claim for claim in CLAIMS if claim.erratum]
    assert {built_in(claim.erratum.corrected_by).expected for claim in false} == {"holds"}


def test_each_figure_has_a_caption():
    assert [c.id for c in CLAIMS if not catalogue().figure_of(c.id).caption] == []


@pytest.mark.parametrize("script", COUNTEREXAMPLES, ids=lambda path: path.stem)
def test_a_counterexample_script_stands_alone_and_agrees(script):
    assert "sgdcheck" not in script.read_text()
    names, exemplar = runpy.run_path(script), sgdcheck.Results(FIGURES)[script.stem]["exemplar"]
    assert names["measured"] == pytest.approx(exemplar["measured"])
    assert names["bound"] == pytest.approx(exemplar["bound"])
