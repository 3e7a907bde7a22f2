"""Each line of a proof is checked along runs, so a wrong line is named."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sgdcheck.checks.catalogue import catalogue
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.proof import broken_steps, losses
from sgdcheck.checks.solve import measure

# A line, and a slip in it that a writer might make.
SLIPS = [
    ("proof-of-theorem-1", 1, "2*eta*slope", "eta*slope"),
    ("proof-of-theorem-1", 2, "2*eta**2*change + 2*", "eta**2*change + "),
    ("proof-of-theorem-1", 3, "(1 - eta*L)", "(1 - eta*L/2)"),
    ("proof-of-theorem-1", 4, "rho*", "rho**2*"),
    ("proof-of-theorem-1", 5, "2*eta**2*sigma2", "eta**2*sigma2/2"),
    ("proof-of-lemma-1-1", 1, "L*h**2/2", "L*h**2/8"),
    ("proof-of-lemma-1-1", 4, "2*(F0", "(F0"),
    ("proof-of-theorem-2", 2, "Phi_t - Phi_next", "2*(Phi_t - Phi_next)"),
    ("proof-of-theorem-2", 6, "(F0 - FT)/eta", "(F0 - FT)/(2*eta)"),
    ("proof-of-theorem-3", 2, " + bias", ""),
    ("proof-of-theorem-3", 5, "c*R_t", "eta*L/2*R_t"),
    ("proof-of-theorem-3", 9, "beta/", "1/"),
    ("proof-of-projected-sgd", 4, " + sigma**2", ""),
    ("proof-of-projected-sgd", 7, "eta/2*", "eta/4*"),
]


@cache
def measured(name):
    checked = catalogue().entry(name).declared
    cases = checked.experiment.cases(Context())
    return checked.lines, [measure(checked.experiment, case, Context()) for case in cases]


def with_slip(proof, line, right, wrong):
    steps, first = proof.steps, len(proof.update) - 1
    assert right in steps[line - 1].right
    steps[line - 1] = replace(steps[line - 1], right=steps[line - 1].right.replace(right, wrong))
    return replace(
        proof, update=[proof.update[0], *steps[:first]], run=[proof.run[0], *steps[first:]]
    )


@pytest.mark.parametrize("name", dict.fromkeys(slip[0] for slip in SLIPS))
def test_the_proof_passes_and_its_slips_do_not(name):
    proof, cases = measured(name)
    assert broken_steps(proof, cases) == []
    for _, line, right, wrong in (slip for slip in SLIPS if slip[0] == name):
        broken = broken_steps(with_slip(proof, line, right, wrong), cases)
        assert any(f"line {line} " in message for message in broken), (line, wrong)


def test_the_bump_loses_only_to_smoothness():
    """With F' = -1 at each iterate and L = 1, F falls by 3/4 an update, and by 1/2 at the end."""
    proof, (bump, _) = measured("proof-of-lemma-1-1")
    factors = {name: high[-1] / low[-1] for name, (low, high) in losses(proof, bump).items()}
    T = 20
    assert factors.pop("(1) smoothness") == pytest.approx(2 * (0.75 * (T - 1) + 0.5) / T)
    assert np.allclose(list(factors.values()), 1)
