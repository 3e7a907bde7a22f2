"""A user's code counts by all that it names, and by nothing else."""

import sys

import pytest

from sgdcheck.pipeline.fingerprints import fingerprint
from sgdcheck.pipeline.user_code import claim_in

SOURCE = """
import functools
import numpy as np
import pandas as pd
import sgdcheck
import step_helpers

UNUSED = 1
TABLE = pd.DataFrame({"x": np.linspace(0, 2, 1000)})

class Scale:
    def __call__(self):
        return 3

@functools.cache
def share(default=4):
    return step_helpers.FACTOR * TABLE.x[500] / Scale()() / default  # a remark

CLAIM = sgdcheck.claim("Words", method=lambda L: sgdcheck.sgd(share() / L), bound="eps0")
"""


@pytest.fixture
def of_solver(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def digest(old="", new=""):
        sys.modules.pop("step_helpers", None)
        (tmp_path / "step_helpers.py").write_text("FACTOR = 0.5\nOTHER = 7\n".replace(old, new))
        (path := tmp_path / "mine.py").write_text(SOURCE.replace(old, new))
        return fingerprint("solve", claim_in(path).experiment.plan)

    return digest


@pytest.mark.parametrize(
    "edit",
    [
        ("0.5", "0.6"),
        ("return 3", "return 5"),
        ("default=4", "default=5"),
        ("x[500] /", "x[500] *"),
        ("1000)})", "1000)}).mask(lambda t: t == t.x[500], 9)"),
        ("sgdcheck.sgd", "sgdcheck.rmsprop"),
    ],
)
def test_what_the_method_reads_counts(of_solver, edit):
    assert of_solver(*edit) != of_solver()


@pytest.mark.parametrize(
    "edit",
    [
        ("UNUSED = 1", "\n\nUNUSED = 2"),
        ("7", "8"),
        ("remark", "note"),
        ("Words", ""),
        ("eps0", "1"),
    ],
)
def test_the_rest_does_not(of_solver, edit):
    assert of_solver(*edit) == of_solver()
