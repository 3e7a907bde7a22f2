import json

import numpy as np
import pytest
from scipy.sparse import csr_array

from sgdcheck.core import archive
from sgdcheck.core.errors import InputError
from sgdcheck.experiments.experiment import Case, Role
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.problems.losses import LOGISTIC
from sgdcheck.problems.regression import regression


@pytest.fixture
def stored(tmp_path, rng):
    problem = regression("p", csr_array(rng.standard_normal((6, 2))), [1, -1] * 3, LOGISTIC, 0.1)
    parameters = {"method": adagrad_norm(1.0, 2.0), "times": np.arange(3), "far": np.inf}
    cases = [Case(name, Role.REAL, problem, parameters) for name in ("one", "two")]
    archive.save(path := tmp_path / "cases.npz", {"cases": cases})
    return path, problem


def test_cases_come_back_whole_and_share_what_they_shared(stored):
    path, problem = stored
    one, two = archive.load(path)["cases"]
    assert one.problem is two.problem
    assert (one.role, one["far"], one["method"].algorithm) == (Role.REAL, np.inf, adagrad_norm)
    assert (one.problem.facts, one.problem.summary) == (problem.facts, problem.summary)
    assert one.problem.objective.gradients(np.ones(2)).tolist() == (
        problem.objective.gradients(np.ones(2)).tolist()
    )


def test_numpy_alone_opens_it(stored):
    path, problem = stored
    with np.load(path, allow_pickle=False) as file:
        assert file["cases/one/problem/minimiser"].tolist() == problem.minimiser.tolist()
        assert json.loads(file["index"].item())["cases"][0]["problem"]["constants"]["mu"] == 0.1


@pytest.mark.parametrize(
    "node",
    [
        {"@function": "os:getcwd"},
        {"@function": "sgdcheck.problems.linear:np.load"},
        {"@function": "sgdcheck.problems.linear:cache"},
        {"@type": "sgdcheck.methods.method:Algorithm", "@place": "x", "update": None},
        {"@type": "sgdcheck.problems.parabolas:two_hinges", "@place": "x"},
    ],
)
def test_it_cannot_name_other_code(node, tmp_path):
    index = json.dumps({"format_version": 1, "cases": node}).encode()
    np.savez(path := tmp_path / "foreign.npz", index=np.array(index))
    with pytest.raises(InputError, match=r"may not name|no data class"):
        archive.load(path)
