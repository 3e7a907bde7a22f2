"""Standardising, against scikit-learn's scaler and NumPy's least squares."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, issparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import sgdcheck
from sgdcheck.userdata import scaling

RNG = np.random.default_rng(0)
X = RNG.standard_normal((50, 3)) * [1, 30, 0.1] + [200, 0, 5]
Y = X @ [1, 0.1, 10] + RNG.standard_normal(50)
SHARES = RNG.dirichlet([1, 1, 1], 50)
LEAST = np.linalg.lstsq(np.column_stack([X, np.ones(50)]), Y)[1].item() / 100


@pytest.mark.parametrize("constant", [2024, 0.1, 0, SHARES.sum(axis=1), 1e12 * SHARES.sum(axis=1)])
@pytest.mark.parametrize("stored", [np.array, csr_array])
def test_a_constant_column_becomes_zero_and_is_named(constant, stored):
    rows = np.column_stack([X, np.ones(50) * constant])
    ours, _ = sgdcheck.read_data(stored(rows), Y, standardize=True, intercept=True)
    peer = StandardScaler().fit_transform(rows)
    np.testing.assert_allclose(ours[:, :3], peer[:, :3])
    np.testing.assert_allclose(ours[:, 3], peer[:, 3], atol=1e-14 * np.max(constant))
    found = sgdcheck.constants(stored(rows), Y, standardize=True, intercept=True)
    assert (found["F_star"], found["weights"]["4"]) == (pytest.approx(LEAST), 0)
    assert "Constant, at least up to rounding: '4'." in " ".join(found["notes"])


def test_a_small_spread_is_not_a_constant():
    rows = X * [1e-20, 1, 1] + [0, 1e9, 0]
    found = sgdcheck.constants(rows, Y, standardize=True, intercept=True)
    assert found["F_star"] == pytest.approx(LEAST)


def test_units_hide_no_column_of_a_dependent_matrix():
    rows = np.column_stack([X * [1e-15, 1, 1e3], np.full(50, 2024)])
    assert sgdcheck.constants(rows, Y, intercept=True)["F_star"] == pytest.approx(LEAST)


def test_a_matrix_too_large_to_centre_stays_sparse_and_says_so(monkeypatch):
    monkeypatch.setattr(scaling, "MOST_ENTRIES", 100)
    rows = csr_array(np.column_stack([X, np.full(50, 2024)]))
    scaled, _ = sgdcheck.read_data(rows, Y, standardize=True)
    assert issparse(scaled)
    np.testing.assert_allclose(scaled.toarray(), np.column_stack([X / X.std(axis=0), np.zeros(50)]))
    found = sgdcheck.constants(rows, Y, standardize=True, intercept=True)
    assert "would not fit in memory" in found["notes"][0]
    assert found["F_star"] == pytest.approx(LEAST)


def test_a_ridge_that_shrinks_the_intercept_is_named_and_mended():
    table = pd.DataFrame(X).assign(y=Y + 1000)
    options = {"standardize": True, "intercept": True, "ridge": 0.01}
    warning = sgdcheck.constants(table, **options)["notes"][0]
    assert f"{table['y'].mean() / 101:.3g} too low on average. Add --center-target." in warning
    mended = sgdcheck.constants(table, center_target=True, **options)
    assert not mended["notes"][0].startswith("Warning")
    scaled = StandardScaler().fit_transform(X)
    peer = Ridge(alpha=0.01 * 50).fit(scaled, table["y"]).predict(scaled)
    *slopes, intercept = mended["weights"].values()
    np.testing.assert_allclose(X @ slopes + intercept, peer)
