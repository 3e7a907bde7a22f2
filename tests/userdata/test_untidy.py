"""Untidy tables are read rightly, or refused with an option that then reads them rightly."""

import re
from itertools import product

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from sklearn import datasets

import sgdcheck
from sgdcheck import InputError

RNG = np.random.default_rng(0)
PLAIN = pd.DataFrame(RNG.normal(50, 10, (40, 3)).round(2), columns=[*"abc"])
PLAIN["y"] = (PLAIN @ [1, 2, -1] + RNG.normal(0, 3, 40)).round(2)
HALVES = PLAIN[:20], PLAIN[20:]
QUARTERS = [PLAIN[k : k + 10] for k in range(0, 40, 10)]
UNEVEN = [PLAIN[:1], PLAIN[1:20], PLAIN[20:21], PLAIN[21:23], PLAIN[23:]]


def saved(path, text):
    path.write_text(text)
    return path


def assert_read_as(table, *arguments, **options):
    np.testing.assert_allclose(np.column_stack(sgdcheck.read_data(*arguments, **options)), table)


def total(table):
    return table.agg(["sum"])


def mean(table):
    return table.agg(["mean"]).round(2)


SUMMED = {
    "sum": [PLAIN, total(PLAIN)],
    "rounded sum": [PLAIN, total(PLAIN).round()],
    "rounded mean": [PLAIN, mean(PLAIN)],
    "mean and sum": [PLAIN, mean(PLAIN), total(PLAIN)],
    "more statistics": [PLAIN, PLAIN.agg(["sum", "mean", "std", "min", "median", "max"])],
    "at the top": [total(PLAIN), PLAIN],
    "shuffled in": [PLAIN[:7], total(PLAIN), PLAIN[7:]],
    "rows added later": [HALVES[0], total(HALVES[0]), HALVES[1]],
    "only the target": [PLAIN, total(PLAIN[["y"]])],
    "only the target's mean": [PLAIN, mean(PLAIN[["y"]])],
    "a rate among sums": [PLAIN, total(PLAIN).assign(b=7.0)],
    "subtotals": [*(t for part in QUARTERS for t in (part, total(part))), total(PLAIN)],
    "subtotals above": [t for part in QUARTERS for t in (total(part), part)],
    "means of groups": [t for part in QUARTERS for t in (part, mean(part))],
    "groups of one row": [t for part in UNEVEN for t in (part, total(part))],
    "means of one and two rows": [t for part in UNEVEN for t in (part, mean(part))],
    "the groups' sums at the end": [PLAIN, *map(total, QUARTERS)],
    "a mean below other statistics": [PLAIN, PLAIN.agg(["min", "std"]), mean(PLAIN)],
    "a description": [PLAIN, PLAIN.describe()],
    "three levels": [
        *(t for part in QUARTERS[:2] for t in (part, total(part))),
        total(HALVES[0]),
        *(t for part in QUARTERS[2:] for t in (part, total(part))),
        total(HALVES[1]),
        total(PLAIN),
        mean(PLAIN),
    ],
}


@pytest.mark.parametrize("parts", SUMMED.values(), ids=SUMMED)
def test_totals_without_labels_are_named_and_can_be_dropped_or_kept(tmp_path, parts):
    table = pd.concat(parts)
    lines = [k + 2 for k, label in enumerate(table.index) if isinstance(label, str)]
    path = saved(tmp_path / "t.csv", table.to_csv(index=False))
    with pytest.raises(InputError, match=f"lines? {', '.join(map(str, lines))}\\. Use --totals"):
        sgdcheck.constants(path, missing="mean")
    assert_read_as(PLAIN, path, totals="drop")
    assert sgdcheck.constants(path, totals="keep", missing="mean")["n"] == len(table)


@pytest.mark.parametrize(
    "content",
    [
        "t,a,y\nx,1,2\nz,3,5\nMean,2,3.5\nMax,3,5\n",
        ",a,y\nx,1,2\nz,3,5\nTotal,4,7\n",
        "t,a,y\nx,1,2\nTotal x,1,2\nz,3,5\nTotal z,3,5\n",
        "a,y\n1,2\n3,5\nTOTAL:,7\n",
        "t,a,y\nx,1,2\nx Ergebnis,1,2\nz,3,5\nz Ergebnis,3,5\nGesamtergebnis,4,7\n",
        "t,a,y\nx,1,2\nz,3,5\nAll,2.6,4.4\n",
    ],
)
def test_totals_with_labels(tmp_path, content):
    with pytest.raises(InputError, match="--totals drop"):
        sgdcheck.constants(path := saved(tmp_path / "t.csv", content), text="drop")
    assert_read_as([[1, 2], [3, 5]], path, text="drop", totals="drop")


@pytest.mark.parametrize("closing", [total, mean])
def test_equal_rows_at_the_top_are_no_group_of_one(closing):
    table = pd.DataFrame(np.random.default_rng(0).normal(50, 10, (4000, 4)).round(2))
    table.iloc[1] = table.iloc[0]
    assert_read_as(table, pd.concat([table, closing(table)], ignore_index=True), totals="drop")


def test_totals_show_in_columns_that_are_left_out():
    closed = pd.concat([PLAIN, total(PLAIN)], ignore_index=True)
    closed = closed.assign(p=closed["a"] / closed["b"], q=closed["c"] / closed["b"])
    chosen = {"features": ["p", "q"], "target": "y"}
    assert_read_as(closed[[*"pqy"]][:-1], closed, totals="drop", **chosen)


def test_an_unknown_statistic_beside_a_labelled_mean():
    closed = pd.concat([PLAIN, PLAIN.agg(["std", "mean"])], ignore_index=True)
    closed.insert(0, "shop", [*map("s{}".format, range(40)), "Écart-type", "Moyenne"])
    assert_read_as(PLAIN, closed, totals="drop", text="drop")


def test_a_data_frames_own_statistics():
    assert_read_as(PLAIN, pd.concat([PLAIN, PLAIN.describe()]), totals="drop")


@given(
    seed=st.integers(0, 1000),
    n=st.integers(8, 80),
    d=st.integers(2, 20),
    offset=st.sampled_from([0, 1, 1000]),
    unit=st.sampled_from([1e-8, 1, 1e8]),
    statistic=st.sampled_from(["sum", "mean"]),
)
def test_a_closing_row_is_found_in_any_units_and_nothing_else_is(
    seed, n, d, offset, unit, statistic
):
    table = pd.DataFrame(np.random.default_rng(seed).normal(offset, 1, (n, d)) * unit)
    assert_read_as(table, table)
    closed = pd.concat([table, table.agg([statistic])], ignore_index=True)
    assert_read_as(table, closed, totals="drop")


def test_ordinary_tables_have_no_totals():
    rng = np.random.default_rng(0)
    levels = np.array([*product([150, 200], [20, 40], [1.5, 2.5]), *[(175, 30, 2)] * 3])
    tables = [
        *(load(as_frame=True).frame for load in (datasets.load_iris, datasets.load_digits)),
        np.column_stack([levels, rng.normal(60, 5, 11).round(1)]),  # with centre points
        np.array(list(product([-1, 1], repeat=7))),
        np.linspace(0.25, 1.25, 11)[:, None] * [1, 2, 3] + [0, 0.125, 0.011],
        *(rng.poisson(0.4, (60, 4)) for _ in range(20)),
    ]
    for table in map(pd.DataFrame, tables):
        assert len(sgdcheck.read_data(table)[1]) == len(table)
    named = PLAIN.assign(who=["average", "good"] * 19 + ["Ann", "Max"])
    assert_read_as(PLAIN, named, target="y", text="drop")


PRICES = [[1, 950], [43, 128_000], [80, 278_400], [111, 353_400]]


@pytest.mark.parametrize("separator", ["\t", ";", "|", " ", ","])
@pytest.mark.parametrize("rows", [PRICES, PRICES[1:], [PRICES[0]] * 1200 + PRICES])
def test_dots_that_may_mark_thousands(tmp_path, separator, rows):
    lines = [f"{area} {price:,}".replace(",", ".") for area, price in rows]
    path = saved(tmp_path / "t.txt", "\n".join(["area price", *lines]).replace(" ", separator))
    line = rows.index(PRICES[1]) + 2
    with pytest.raises(
        InputError, match=rf"line {line} has '128\.000'.*--thousands \. .*--decimal"
    ):
        sgdcheck.constants(path)
    assert_read_as(rows, path, thousands=".")
    assert sgdcheck.read_data(path, decimal=".")[1][-1] == 353.4


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_decimal_mark_that_another_column_rules_out_is_not_suggested(tmp_path, options):
    path = saved(tmp_path / "t.csv", "area;price\n50,5;120.000\n65,5;180.500\n")
    with pytest.raises(InputError, match=r"--thousands \.") as refusal:
        sgdcheck.constants(path, **options)
    assert "--decimal ." not in str(refusal.value)
    assert_read_as([[50.5, 120_000], [65.5, 180_500]], path, thousands=".", **options)
    with pytest.raises(InputError, match="the other decimal mark in another column"):
        sgdcheck.constants(saved(path, "area;rate\n50,5;0.25\n65,5;0.5\n"), **options)


def test_an_empty_column_is_neither_a_total_nor_a_copy_of_the_target():
    table = pd.DataFrame(
        {"area": [1] * 6 + [42, 32, 59, 168, 140, 75], "rooms": [0] * 6 + [4, 4, 2, 4, 5, 3]}
    )
    table = table.assign(price=[950, 800, 990, 700, 850, 900, *range(159_100, 500_000, 60_500)])
    with pytest.raises(InputError) as refusal:
        sgdcheck.constants(table.assign(remarks=np.nan))
    assert not re.search("totals|target itself", str(refusal.value))


def test_dots_among_text_cells_and_plain_decimals(tmp_path):
    frame = pd.DataFrame({"area": [1, 43], "price": ["950", "128.000"]})
    with pytest.raises(InputError, match=r"data row 2 has '128\.000'"):
        sgdcheck.constants(frame)
    with pytest.raises(InputError, match=r"data row 1 has '175\.596'"):
        sgdcheck.constants(frame.assign(price=["175.596", "128.301"]))
    assert_read_as(PRICES[:2], frame, thousands=".")
    for text in ("1.234\t5.670\n2.345\t6.781\n", "1\t5.670\n2\t0.781\n", "1,5.671\n2,6.781\n"):
        assert sgdcheck.read_data(saved(tmp_path / "t.txt", text))[1][0] < 6


@pytest.mark.parametrize(
    ("header", "options", "names"),
    [
        ("a,b,c,y\n-,degC,l/s,kg", {}, "a,b,c"),
        ("A title\n\na,b,c,y\n,,[m],\n", {}, "a,b,c"),
        ("a,b,c,y\nm,s,kg,K\nfirst,second,third,last", {}, "a,b,c"),
        ("a,b,c,y\n1,m,s,kg", {"header": "two"}, "a,b,c"),
        ("a,b,c,y\n,,1000,1000", {"header": "two"}, "a,b,c"),
        ("size,,money,\na,b,c,y", {"header": "two"}, "a,b,c"),
        (",,money,\na,b,c,y", {"header": "two"}, "a,b,c"),
        ("u,,v,y\n2021,2022,2021,\nshop,,,", {"header": "two"}, "u 2021,2022,v 2021"),
        ("a,Sensors,,y\n,b,c,", {}, "a,b,c"),
        ("Inputs,,,y\na,b,c,", {}, "a,b,c"),
        ("Inputs,,,Output\na,b,c,y", {}, "a,b,c"),
        ("in,in,in,out\na,b,c,y", {}, "a,b,c"),
        ("left,,right,\nx,z,x,y", {}, "left x,z,right x"),
    ],
)
def test_headers_of_several_rows(tmp_path, header, options, names):
    text = f"{header}\n{PLAIN.to_csv(index=False, header=False)}"
    book = Workbook()
    for line in header.split("\n"):
        book.active.append([cell or None for cell in line.split(",")])
    for row in PLAIN.to_numpy().tolist():
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    for path in (saved(tmp_path / "t.csv", text), tmp_path / "t.xlsx"):
        assert_read_as(PLAIN, path, target="y", **options)
        assert sgdcheck.constants(path, target="y", **options)["features"] == names.split(",")


def test_a_first_row_of_data_is_not_taken_for_units(tmp_path):
    with pytest.raises(InputError, match=re.escape("'<0.1' in line 2")):
        sgdcheck.constants(saved(tmp_path / "t.csv", "a,b,y\n<0.1,<0.1,5\n1,2,3\n4,7,6\n2,2,1\n"))
    with pytest.raises(InputError, match="first in line 2"):
        sgdcheck.constants(saved(tmp_path / "t.csv", "a,y\nNA,NA\n1,2\n4,7\n"))


def test_a_series_in_another_order(tmp_path):
    X, y = PLAIN[[*"abc"]], PLAIN["y"]
    shuffled, path = X.sample(frac=1, random_state=0), saved(tmp_path / "X.csv", X.to_csv())
    for rows in (X, path):
        with pytest.raises(InputError, match=r"position 0.*to_numpy\(\).*sort_index\(\)"):
            sgdcheck.constants(rows, y.sort_values())
        assert_read_as(PLAIN, rows, y.sort_values().sort_index())
    for rows, targets in ((shuffled, y), (X.drop(3), y.drop(7))):
        with pytest.raises(InputError, match=r"y.reindex\(X.index\)"):
            sgdcheck.check_data(rows, targets, out=tmp_path)
    assert_read_as(PLAIN.loc[shuffled.index], shuffled, y.reindex(shuffled.index))
    # Where the labels cannot pair them, only the position can.
    assert_read_as(PLAIN[5:], X[5:], pd.Series(y[5:].to_numpy()))


def test_the_indexes_that_files_were_saved_with_are_compared(tmp_path):
    shuffled = PLAIN.sample(frac=1, random_state=0)
    X, y = shuffled[[*"abc"]], shuffled["y"]
    rows, targets = saved(tmp_path / "X.csv", X.to_csv()), saved(tmp_path / "y.csv", y.to_csv())
    for both in product((X, rows), (y, targets)):
        assert_read_as(shuffled, *both)
    saved(targets, y.sort_values().to_csv())
    for both in product((X, rows), (y.sort_values(), y.sort_values().rename(str), targets)):
        with pytest.raises(InputError, match="different indexes"):
            sgdcheck.constants(*both)


def test_a_wide_table_with_gaps_and_text(tmp_path):
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3000))).add_prefix("x")
    gappy = numbers.mask(np.eye(6, 3000, 7) > 0)
    table = gappy.assign(kind=[*"pqpqpq"], y=PLAIN["y"])
    path = saved(tmp_path / "t.csv", table.to_csv(index=False, na_rep="NA"))
    expected = np.column_stack([gappy.fillna(gappy.mean()), [0, 1] * 3, table["y"]])
    assert_read_as(expected, path, missing="mean", text="one-hot")


def test_the_table_that_an_earlier_check_data_stored(tmp_path):
    duckdb.register("earlier", PLAIN.set_axis(["c0", "c1", "c2", "c3"], axis="columns"))
    described = """{sgdcheck: '1', names: '["a", "Y", "y", "z"]'}"""
    duckdb.execute(f"copy earlier to '{tmp_path}/input.parquet' (kv_metadata {described})")
    assert sgdcheck.constants(tmp_path / "input.parquet", target="y")["features"] == ["a", "Y", "z"]
