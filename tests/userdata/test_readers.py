"""Files as people save them give the clean file's problem, or a message that names the cause."""

import bz2
import gzip
import lzma
import re

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy.io import mmwrite
from scipy.sparse import csr_array, issparse, save_npz
from sklearn.datasets import dump_svmlight_file

import sgdcheck
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.problems.rows import dense
from sgdcheck.userdata.arrays import stored
from sgdcheck.userdata.preparation import prepared_file

X = np.array([[1.5, 2], [0, -1.25], [3, 0.5], [2.5, 4]])
Y = np.array([1.0, 2.5, -3, 4])
CLEAN = "größe,b,y\n1.5,2,1\n0,-1.25,2.5\n3,0.5,-3\n2.5,4,4\n"
BODY = CLEAN.partition("\n")[2]


def load(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return prepared_file(Source(path=path, **options), seed=0)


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
        (CLEAN.replace("größe", '"größe\n(mg)"'), {"features": ("größe (mg)", "b")}),
        ("# a in m, b in s, y in kg\n" + CLEAN, {"target": "y"}),
        (CLEAN.replace("\n3,", "\n# moved, then, later, again\n3,") + "# end", {}),
        ("Exported by,us\n" + CLEAN, {"target": "y"}),
        ("One, two, three and four, five\n" + CLEAN, {"target": "y"}),
        (CLEAN.replace(",y", ","), {"features": ("größe", "b")}),
        (CLEAN.replace("größe", "Na").replace("b", "NA"), {"features": ("Na", "NA")}),
        (CLEAN.replace("-", "−").replace("0.5", "5.0D-01"), {}),
        (CLEAN + "Sum,,\nBy us, you, him, and her\n\n", {"footer": 2}),
        (CLEAN.replace(",", ",\t") + "\t\n", {}),
        (CLEAN.replace(",", " ").replace("\n", "\t\n"), {}),
        (CLEAN + "?,1,1\n-999,1,1\n1,n/a,1\n", {"missing": "drop", "na": "-999"}),
        (CLEAN.replace(",", ";").replace(".", ",") + "?;1;1", {"decimal": ",", "missing": "drop"}),
        ("größe,b,y\n" + "".join(f"r{k},{row}\n" for k, row in enumerate(BODY.split())), {}),
        (",Unnamed: 0,a,b,y\n" + "".join(f"{k},{k},{r}\n" for k, r in enumerate(BODY.split())), {}),
        (
            "".join(f"1{k}:30 {row.replace(',', ' ')}\n" for k, row in enumerate(BODY.split())),
            {"text": "drop"},
        ),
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
    zipped=st.sampled_from(["", ".gz", ".bz2", ".xz"]),
)
def test_habits_in_any_combination(tmp_path_factory, separator, end, bom, title, gap, zipped):
    text = bom + title + CLEAN.replace("\n3,", f"\n{gap}3,") + gap
    content = text.replace(",", separator).replace("\n", end).encode()
    path = tmp_path_factory.mktemp("habits") / f"t.csv{zipped}"
    packing = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(zipped)
    assert_clean(load(path, packing.compress(content) if packing else content))


@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=2, max_size=5),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_grouped_numbers(tmp_path_factory, cents, marks):
    cells = [f"{c / 100:,.2f}".translate(str.maketrans(",.", marks)) for c in cents]
    content = "a\ty\n" + "".join(f"1\t{cell}\n" for cell in cells)
    options = {"thousands": marks[0].replace(" ", "space"), "decimal": marks[1]}
    data = load(tmp_path_factory.mktemp("grouped") / "t.tsv", content, **options)
    assert data.problem.objective.targets == pytest.approx(np.array(cents) / 100)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), {}, "'1,5' in line 2.*--decimal"),
        (CLEAN.encode("cp1252"), {}, "line 1 .*--encoding"),
        (CLEAN.replace("0.5", ""), {}, r"'b' \(1, first in line 4\).*--missing"),
        (CLEAN.replace("0.5", "NaN"), {}, "line 4"),
        (CLEAN.replace("0.5", "inf"), {}, "'b' is infinite in line 4"),
        (CLEAN.replace("0.5", "#DIV/0!"), {}, "'#DIV/0!' in line 4"),
        (CLEAN.replace("0.5", "1e200"), {}, "data row 3"),
        (CLEAN + "1,2,3,4,5\n", {}, "ragged: line 6"),
        (CLEAN + BODY * 300 + "1,2,3,4\n", {}, "ragged: line 1206"),
        ("Title\n\n" + CLEAN.replace("größe", '"a\nb"').replace("0.5", "x"), {}, "'x' in line 7"),
        ('a,t,y\n1,"x\nz",2\n\n,z,3\n', {"text": "drop"}, "first in line 5"),
        (CLEAN.replace("\n3,", '\n"3,'), {}, "quotation mark .* line 4"),
        (CLEAN.replace("y\n", "y\nm,1,kg\n"), {}, "'m' in line 2.*--header two"),
        ("a,y\n1,$2036.25\n2,$15.00\n", {}, "line 2, and holds amounts(?!.*logistic)"),
        ("a,y\n1,x\n2,z\n3,w\n", {}, "holds text.*--target$"),
        ("a,y\nx,1\nz,2\n", {}, "Use --text one-hot, or"),
        ("a,b,y\n$1,1,1\n$2,5,2\n", {}, "Use --text drop, or"),
        (CLEAN + "Source: us\n", {}, "line 6.*--footer 1"),
        ("id,2019,2020\nx,1,2\nz,3,4\n", {}, "line 1.*mixes.*--header"),
        ("2019,2020,2021\n" + BODY, {}, "counts upwards.*--header"),
        ("a,b,c,d,y\n" + BODY, {}, "5 names.*line 2 has 3 cells"),
        ("a;y\n5,5;120.000\n8;9.500\n", {"decimal": ","}, "'120.000' in line 2.*--thousands \\."),
        ("a;y\n5;120.000\n8;9.500\n", {}, "line 2 has '120.000'.*--thousands"),
        ('a,y\n"1,200.5",1\n"2,400.5",2\n', {"text": "one-hot"}, "line 2.*--thousands ,"),
        ('a,y\n"1,200",1\n"2,4",2\n', {"thousands": ","}, "'2,4' in line 3"),
        ("a,y\n$12,1\n$15,2\n", {"text": "one-hot"}, "line 2, and holds amounts"),
        ("p,y\n120,000,2\n95,000,3\n250,000,7\n", {}, "2 names.*3 cells"),
        ("a b y\n1 2 3\n4   5\n6 7 8\n", {"missing": "mean"}, "line 3 has fewer cells"),
        (",2000,2005\nx,1.5,2\nz,3,4\n", {"text": "drop"}, "no first cell.*--header"),
        ("400,450,500\n" + BODY, {}, "counts upwards"),
        (CLEAN + CLEAN, {}, "'größe' in line 6"),
        ("a;y\n1,5;1\n2.5;2\n3,5;3\n", {}, "line 2, but the other decimal mark in line 3"),
        ("a,b,y\n1,,2\n3,,4\n", {"missing": "drop"}, "'b' has no values"),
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
    assert "Left out the text columns 'kind'" in " ".join(dropped.notes)


def test_na_is_a_category_unless_it_is_missing_among_numbers(tmp_path):
    content = "a,region,y\n1,NA,2\n2,None,3\n5,EU,1\n3,NA,0\n"
    options = {"text": "one-hot", "missing": "drop"}
    assert load(tmp_path / "t.csv", content, **options).problem.n == 4
    assert load(tmp_path / "t.csv", **options, na="None").problem.n == 3
    assert load(tmp_path / "t.csv", content + "NA,EU,1\n", **options).problem.n == 2
    assert load(tmp_path / "t.csv", **options, na=()).problem.n == 4


def test_truths_and_nullable_numbers_with_gaps(tmp_path):
    truths = load(tmp_path / "t.csv", "f,y\nTRUE,1\nNA,2\nFALSE,3\n", missing="mean")
    assert truths.problem.objective.rows.ravel().tolist() == [1, 0.5, 0]
    frame = pd.DataFrame({"a": pd.array([1, None, 2], "Int64"), "y": [1, 2, 3]})
    duckdb.from_df(frame).write_parquet(str(tmp_path / "t.parquet"))
    for data in (frame, tmp_path / "t.parquet"):
        assert sgdcheck.read_data(data, missing="mean")[0].ravel().tolist() == [1, 1.5, 2]


@pytest.mark.parametrize(
    ("content", "options", "doubt"),
    [
        ('t,a,y\nx,1,2\n",3,5\n",4,7\n', {"text": "drop"}, "from line 3.*swallow"),
        ("t,y\nred,1\nRed,2\nred,4\n", {"text": "one-hot"}, "'Red' and 'red'"),
        (CLEAN, {"standardize": True}, "centring needs --intercept"),
        (CLEAN, {"standardize": True, "intercept": True}, None),
        (CLEAN + "7,1,1\n", {}, None),
    ],
)
def test_warnings(tmp_path, content, options, doubt):
    first = load(tmp_path / "t.csv", content, **options).notes[0]
    assert re.match(f"Warning: .*{doubt}", first) if doubt else "Warning" not in first


def test_workbooks(tmp_path):
    book, path = Workbook(), tmp_path / "t.xlsx"
    book.active.append(["About this file"])
    sheet = book.create_sheet("Data")
    for row in [
        ["Measurements"],
        [],
        [None, "a", "b", "y"],
        *([None, *x, y] for x, y in zip(X, Y, strict=True)),
    ]:
        sheet.append(row)
    sheet["B4"] = " 1.5"
    book.save(path)
    assert_clean(load(path))
    book.copy_worksheet(sheet)["C5"] = "#DIV/0!"
    book.save(path)
    assert_clean(load(path, sheet="data"))
    with pytest.raises(InputError, match="'Data Copy': choose one with --sheet"):
        load(path)
    with pytest.raises(InputError, match="'#DIV/0!' in row 5"):
        load(path, sheet="Data Copy")


BANNER = "%%MatrixMarket matrix coordinate real general\n% a comment\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.svm", "1 1:2\n2 1:3 2:\n", "line 2 .*'2:'"),
        ("t.txt", "2 1 1\n1 1:2\n2 1:3\n", "line 1 .*--skip 1"),
        ("t.svm", "1 1:2\n1,2 1:3\n", "line 2 .*label"),
        ("t.txt", "1.5 10:30\n2 11:05\n", "times of day.*--format"),
        ("t.svm", "1 1:2 1:3\n", "line 1 .*twice"),
        ("t.svm", "1 99999999999:2\n", "columns, and the limit"),
        ("t.mtx", BANNER + "2 2 2\n1 1 1\n2 2 1,5\n", "line 5, '2 2 1,5'"),
        ("t.mtx", BANNER + "2 2 1\n1 1 1.5+100\n", "line 4"),
        ("t.mtx", BANNER + "2 2 2\n1 1 1\n3 1 1\n", "line 3 .*line 5 lies outside"),
        ("t.mtx", BANNER + "2 2 2\n1 1 1\n", "line 3 .*2 entries should follow, but 1 do"),
        ("t.mtx", BANNER.replace("general", "symmetric") + "2 2 2\n1 2 1\n2 1 1", "triangle"),
        ("t.mtx", "2 2 1\n1 1 1\n", "line 1 is '2 2 1'"),
        ("t.csv.xz", CLEAN, "cannot be unpacked"),
        ("t.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut off"),
        ("t.rra", "Title  KEY\n 3 1 1 1\nRUA     2   2   2   0\n(3I5)\n", "Harwell-Boeing"),
        ("t.zip", CLEAN, "unpack it"),
        *((f"t.{kind}", CLEAN, "damaged") for kind in ("xlsx", "parquet", "npy", "npz")),
    ],
)
def test_faults_of_other_formats(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / name, content)


def test_other_spellings_of_sparse_formats(tmp_path):
    content = "4 2\n1 2:2 1:1.5\n2.5 2:-1.25\n-3 1:3 2:.5 # note\n4 1:2.5 2:4\n"
    assert_clean(load(tmp_path / "t.txt", content, skip=1))
    content = "%%matrixmarket MATRIX coordinate integer general\n2 2 2\n1 1 +1.5D+02\n2 2 2.5"
    rows = load(tmp_path / "t.mtx", content).problem.objective.rows
    assert dense(rows).tolist() == [[150, 0], [0, 2.5]]


@pytest.mark.parametrize("read", [sgdcheck.read_data, sgdcheck.problem])
def test_python_hears_of_a_doubt(read):
    table = pd.DataFrame({"who": ["red", "Red", "red"], "y": [2, 1, 4]})
    with pytest.warns(UserWarning, match="count as different categories"):
        read(table, text="one-hot")


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("unit", ["datetime64[s]", "timedelta64[s]", "complex"])
def test_dates_durations_and_complex_numbers_are_no_features(unit, decimal):
    table = pd.DataFrame({"odd": np.arange(3).astype(unit), "x": [1, 5, 2], "y": [2, 1, 4]})
    assert sgdcheck.read_data(table, text="drop", decimal=decimal)[0].tolist() == [[1], [5], [2]]


def test_a_path_stands_for_a_data_frame(tmp_path):
    (path := tmp_path / "t.csv").write_text(CLEAN.replace(",", ";"))
    (side := tmp_path / "y.txt").write_text("\n".join(map(str, Y)))
    for rows, targets in (
        sgdcheck.read_data(str(path), separator=";"),
        sgdcheck.read_data(path, Y, features=["größe", "b"]),
        sgdcheck.read_data(X, side),
    ):
        assert (rows.tolist(), targets.tolist()) == (X.tolist(), Y.tolist())
    pd.DataFrame(X).add_prefix("x").to_csv(indexed := tmp_path / "X.csv")
    pd.Series(Y, name="y").to_csv(side)
    assert_clean(load(indexed, rhs=side))
    assert sgdcheck.problem(path).constants.F_star == sgdcheck.constants(X, Y)["F_star"]


def test_a_data_frame_keeps_its_names(tmp_path):
    frame = pd.DataFrame({"it's": [1, 2, 3, 4], "Y": [5, 4, 13, 10], "y": [3, "1", 4, 1.0]})
    frame.loc[4] = [9, None, 2]
    options = {"target": "y", "missing": "drop"}
    found = prepared_file(Source(**stored(frame, options, [], tmp_path)), seed=0).constants()
    assert found == sgdcheck.constants(frame, **options)
    assert found["features"] == ["it's", "Y"]


@pytest.mark.parametrize("classes", [("no", "yes"), (0, 1), (2, 4)])
def test_any_two_labels(tmp_path, classes):
    content = "a,y\n1,{0}\n2,{1}\n3,{0}\n".format(*classes)
    data = load(tmp_path / "t.csv", content, loss="logistic")
    assert data.problem.objective.targets.tolist() == [-1, 1, -1]


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_stays_sparse(tmp_path, zero_based):
    dump_svmlight_file(X, Y, str(tmp_path / "data"), zero_based=zero_based)
    assert_clean(load(tmp_path / "data"))
    assert issparse(sgdcheck.read_data(tmp_path / "data", intercept=True)[0])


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
