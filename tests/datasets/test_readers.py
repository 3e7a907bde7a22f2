"""Files as people save them give the clean file's problem, or a message that names the cause."""

import gzip

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import mmwrite
from scipy.sparse import csr_array, issparse, save_npz
from sklearn.datasets import dump_svmlight_file

import sgdcheck
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.pipeline.stages.read import prepared
from sgdcheck.problems.rows import dense

X = np.array([[1.5, 2], [0, -1.25], [3, 0.5], [2.5, 4]])
Y = np.array([1.0, 2.5, -3, 4])
CLEAN = "größe,b,y\n1.5,2,1\n0,-1.25,2.5\n3,0.5,-3\n2.5,4,4\n"
BODY = CLEAN.partition("\n")[2]


def load(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return prepared(Source(path=path, **options), seed=0)


def assert_clean(data):
    np.testing.assert_array_equal(dense(data.problem.objective.rows), X)
    np.testing.assert_array_equal(data.problem.objective.targets, Y)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        (BODY, {}),
        (CLEAN, {"target": "Y", "features": ("GRÖSSE", "b")}),
        (CLEAN.replace(",", ";").replace(".", ","), {"decimal": ","}),
        (CLEAN.replace(",", "   "), {"separator": "space"}),
        (CLEAN.replace(",", " "), {}),
        ("# " + CLEAN.replace(",", " "), {"target": "y"}),
        ("# " + CLEAN, {"features": ("größe", "b")}),
        (CLEAN.replace(",", ", "), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        ("".join(f"{k or ''},{line}\n" for k, line in enumerate(CLEAN.splitlines())), {}),
    ],
)
def test_tables(tmp_path, content, options):
    assert_clean(load(tmp_path / "table.csv", content, **options))


@given(
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    bom=st.sampled_from(["", "\ufeff"]),
    title=st.sampled_from(["", "Measurements\n", "Measurements,,\n\n"]),
    gap=st.sampled_from(["", "\n", ",,\n"]),
    zipped=st.booleans(),
)
def test_habits_in_any_combination(tmp_path_factory, separator, end, bom, title, gap, zipped):
    text = bom + title + CLEAN.replace("\n3,", f"\n{gap}3,") + gap
    content = text.replace(",", separator).replace("\n", end).encode()
    path = tmp_path_factory.mktemp("habits") / ("t.csv" + ".gz" * zipped)
    assert_clean(load(path, gzip.compress(content) if zipped else content))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), {}, "'1,5' in data row 1.*--decimal"),
        (CLEAN.encode("cp1252"), {}, "--encoding"),
        (CLEAN.replace("0.5", ""), {}, r"'b' \(1, first in data row 3\).*--missing"),
        (CLEAN.replace("0.5", "NaN"), {}, "data row 3"),
        (CLEAN.replace("0.5", "inf"), {}, "'b' is infinite in data row 3"),
        (CLEAN.replace("0.5", "#DIV/0!"), {}, "'#DIV/0!' in data row 3"),
        (CLEAN.replace("0.5", "1e200"), {}, "data row 3"),
        (CLEAN + "1,2,3,4,5\n", {}, "ragged"),
        ("a,kind,y\n1,x,2\n2,z,3\n", {}, "'kind'.*--text"),
        ("a,a,y\n1,2,3\n", {}, "two columns are called 'a'"),
        ("a,A,yy\n1,2,3\n", {"target": "y"}, "no column 'y'"),
        (CLEAN, {"loss": "logistic"}, "two classes"),
        ("a,b,y\n", {}, "no rows"),
        ("", {}, "no table"),
        (b"\0\1\2", {}, "binary"),
    ],
)
def test_causes_are_named(tmp_path, content, options, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "table.csv", content, **options)


def test_gaps_and_text_are_handled_only_on_request_and_aloud(tmp_path):
    content = "a,kind,y\n1,x,2\n,z,3\n5,z,1\n3,x,0\n"
    filled = load(tmp_path / "t.csv", content, missing="mean", text="one-hot")
    assert filled.problem.objective.rows.tolist() == [[1, 0], [3, 1], [5, 1], [3, 0]]
    dropped = load(tmp_path / "t.csv", missing="drop", text="drop")
    assert dropped.problem.objective.rows.tolist() == [[1], [5], [3]]
    assert "Left out 1 row" in " ".join(dropped.notes)
    assert "Left out the text columns kind" in " ".join(dropped.notes)


@pytest.mark.parametrize("classes", [("no", "yes"), (0, 1), (2, 4)])
def test_any_two_labels(tmp_path, classes):
    content = "a,y\n1,{0}\n2,{1}\n3,{0}\n".format(*classes)
    data = load(tmp_path / "t.csv", content, loss="logistic")
    assert data.problem.objective.targets.tolist() == [-1, 1, -1]


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_stays_sparse(tmp_path, zero_based):
    dump_svmlight_file(X, Y, str(tmp_path / "data"), zero_based=zero_based)
    assert_clean(load(tmp_path / "data"))
    assert issparse(
        load(tmp_path / "data", standardize=True, intercept=True).problem.objective.rows
    )


def test_a_data_frames_index_in_parquet_is_no_column(tmp_path):
    table = pd.DataFrame(X).add_prefix("x").assign(y=Y, id=[3, 5, 6, 9])
    duckdb.register("stored", table)
    described = """{pandas: '{"index_columns": ["id"]}'}"""
    duckdb.execute(f"copy stored to '{tmp_path}/t.parquet' (kv_metadata {described})")
    assert_clean(data := load(tmp_path / "t.parquet"))
    assert "index, id" in data.notes[0]


def test_matrix_market(tmp_path):
    mmwrite(tmp_path / "A.mtx", csr_array(X))
    mmwrite(tmp_path / "b.mtx", Y[:, None])
    assert_clean(load(tmp_path / "A.mtx", rhs=tmp_path / "b.mtx"))
    alone = load(tmp_path / "A.mtx")
    assert alone.problem.constants.F_star < 1e-25
    assert "No --rhs" in alone.notes[0]


def test_binary_formats(tmp_path):
    np.save(tmp_path / "table.npy", np.column_stack([X, Y]))
    np.savez(tmp_path / "pair.npz", X=X, y=Y)
    np.save(tmp_path / "y.npy", Y)
    save_npz(tmp_path / "sparse.npz", csr_array(X))
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": Y})
    duckdb.from_df(frame).write_parquet(str(tmp_path / "t[1].parquet"))
    for name in ("table.npy", "pair.npz", "t[1].parquet"):
        assert_clean(load(tmp_path / name))
    assert_clean(load(tmp_path / "sparse.npz", rhs=tmp_path / "y.npy"))


def test_oversized_data_is_refused_from_its_header(tmp_path):
    header = "%%MatrixMarket matrix coordinate real general\n2000000000 5 1\n1 1 1.0\n"
    with pytest.raises(InputError, match="2,000,000,000 rows, and the limit"):
        load(tmp_path / "huge.mtx", header)


def test_arrays_frames_and_sparse_matrices_agree():
    frame = pd.DataFrame({"a": X[:, 0], "y": Y, "b": X[:, 1]})
    found = [
        sgdcheck.constants(X, Y),
        sgdcheck.constants(csr_array(X), Y),
        sgdcheck.constants(frame, target="y"),
    ]
    for constants in found:
        assert constants["w_star"] == pytest.approx(np.linalg.lstsq(X, Y)[0])


def test_weights_return_to_the_original_units():
    weights = sgdcheck.constants(X, Y, intercept=True, standardize=True)["weights"]
    expected = np.linalg.lstsq(np.column_stack([X, np.ones(4)]), Y)[0]
    assert list(weights.values()) == pytest.approx(expected)


def test_hard_data_is_explained():
    wide = sgdcheck.constants(X.T, [1, 2])
    assert (wide["mu"], "--ridge" in wide["notes"][0]) == (0, True)
    separable = sgdcheck.constants([[1.0], [-1.0]], [1, -1], loss="logistic")
    assert (separable["w_star"], "separable" in separable["notes"][0]) == (None, True)
