"""Finds the rows of a table that sum up other rows, by their labels or by their numbers."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sgdcheck.core.arrays import Array
from sgdcheck.userdata.cells import are_texts

_SUM = r"(grand |sub-?|sous-)?totaa?l[se]?|(zwischen)?summe|gesamt(summe|ergebnis)?|итого|合[计計]"
_MEAN = "mean|average|avg|median|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均"
_TOTAL = re.compile(rf"({_SUM})[.:]?", re.IGNORECASE)
# These may be names or categories, and so count only if one stands in the table's last rows.
_CLOSING = re.compile(rf"(\w+ )?({_SUM}|ergebnis)\b.{{0,12}}|(sum|somme|all|{_MEAN})[.:]?", re.I)
_BESIDE_CLOSING = re.compile(r"(count|min(imum)?|max(imum)?|std|sd|stdev|\d\d%)[.:]?", re.I)
_LAST_ROWS, _MOST_COLUMNS, _MOST_BLOCKS, _FEW_ROWS, _MANY_ROWS = 8, 12, 30, 5000, 100_000
# Rows are taken for totals if the chance of so close a coincidence is below this.
_CHANCE = 1e-3
# A row with this chance continues a chain of subtotals, but is no evidence for one.
_NO_EVIDENCE = 1 - 1e-9


def labelled_rows(labels: pd.DataFrame) -> pd.Index:
    """Return the rows that call themselves totals or statistics."""
    found = set()
    for _, column in labels.iloc[:, :_MOST_COLUMNS].items():
        words = column.dropna().astype(str).str.strip()
        totals = words[words.isin(list(filter(_TOTAL.fullmatch, words.unique())))]
        found |= set(totals.index if len(totals) <= max(len(labels) / 4, 1) else ())
        single = words.drop_duplicates(keep=False)
        last = single[single.index.isin(labels.index[-_LAST_ROWS:])]
        if any(map(_CLOSING.fullmatch, last)):
            found |= {place for place, word in single.items() if _CLOSING.fullmatch(word)}
            found |= {place for place, word in last.items() if _BESIDE_CLOSING.fullmatch(word)}
    return pd.Index(sorted(found))


def summing_rows(whole: pd.DataFrame) -> pd.Index:
    """Return the rows that hold the sums or means of a block of rows above or below them."""
    numbers = whole.loc[:, ~are_texts(whole)]
    most = _MOST_COLUMNS if len(numbers) < _MANY_ROWS else _MOST_COLUMNS // 2
    some = np.linspace(0, numbers.shape[1] - 1, min(numbers.shape[1], most)).astype(int)
    table = numbers.iloc[:, some].astype(float).replace([np.inf, -np.inf], np.nan)
    if (table := table.dropna(axis="columns", how="all")).empty:
        return numbers.index[:0]
    with np.errstate(all="ignore"):
        cells, kept = _Cells.of(table), np.arange(len(table))
        while found := _summaries(cells.at(kept)):
            kept = np.delete(kept, found)
    is_found = ~np.isin(np.arange(len(table)), kept)
    if is_found[-_LAST_ROWS:].any():  # other statistics may follow a closing row
        end = np.flatnonzero(is_found[-_LAST_ROWS:])[0] + max(len(table) - _LAST_ROWS, 0)
        statistics, below = table.iloc[kept[kept < end]].describe(), cells.at(slice(end, None))
        differs = np.abs(below.values - statistics.to_numpy()[:, None]) > below.slack
        is_found[end:] |= (~differs).all(axis=2).any(axis=0)
    return table.index[is_found]


class _Cells(NamedTuple):
    values: Array
    slack: Array  # half a unit in the last digit that is shown
    share: Array  # of the other rows that have the same value, or are empty too
    width: Array  # of the values that round to the cell, over its column's interquartile range

    @classmethod
    def of(cls, table: pd.DataFrame) -> "_Cells":
        values = table.to_numpy(dtype=float)
        slack = 1e-5 * np.abs(values)
        for digits in range(6, -1, -1):
            slack[values.round(digits) == values] = 0.501 / 10**digits
        codes = [pd.factorize(column, use_na_sentinel=False)[0] for column in values.T]
        share = np.column_stack([np.bincount(code)[code] - 1 for code in codes]) / len(values)
        # Columns that are nearly multiples of one another match together, and count once.
        rank = np.linalg.matrix_rank(table.head(1000).corr().fillna(0), 1e-3)
        spread = (table.quantile(0.75) - table.quantile(0.25)).to_numpy()
        return cls(values, slack, share, (2 * slack / spread) ** (rank / len(codes)))

    def at(self, rows: Array | slice) -> "_Cells":
        return _Cells(*(part[rows] for part in self))


def _summaries(cells: _Cells) -> list[int]:
    n = len(cells.values)
    shorts = [1, _NO_EVIDENCE] if n < _FEW_ROWS else [1]
    for order in (np.arange(n), np.arange(n)[::-1]):
        if found := max((_chain(cells.at(order), short) for short in shorts), key=len):
            return list(order[found])
    sums, counts, sizes = _tallies(cells.values)
    # Other statistics may stand above a closing mean, and the groups' sums may close the table.
    for end in range(n - 2, max(n - _LAST_ROWS - 1, 10), -1):
        total, largest = sums[:end].sum(0), sizes[:end].max(0)
        chances = _chances(cells.at(slice(end, n)), total, counts[:end].sum(0), largest, 100)
        if chances.min() < _CHANCE:
            return list(range(end, end + chances.argmin() + 1))
        is_split = np.isclose(sums[end:].sum(0), total, 1e-4, 0) & (sizes[end:].max(0) > largest)
        if is_split.mean() > 0.5 and end > 3 * (n - end):
            return list(range(end, n))
    # A grand total may have been shuffled in among the rows.
    second_largest = np.sort(sizes, axis=0)[max(n - 2, 0)]
    chances = _chances(cells, sums.sum(0) - sums, counts.sum(0) - 1, second_largest, 100 * n)
    return [int(chances.argmin())] if n > 4 and chances.min() < _CHANCE else []


def _chain(cells: _Cells, short: float) -> list[int]:
    """Go down the table. Each summary ends a block, and those of longer blocks may follow it.

    `short` is the chance of a row that repeats a block of one row, or is the mean of two.
    """
    n, start, reach = len(cells.values), 0, 64
    # Some row of a long table is bound to lie near a mean.
    trials = np.where(np.arange(n + 1) < n - 2, 3 * n, 1)
    found: dict[int, float] = {}
    blocks: list[list[Array]] = []
    while start < n - 1:
        rows = np.arange(start + 1, min(start + reach, n))
        above = _accumulated(*_tallies(cells.values[rows - 1]))
        chances = _chances(cells.at(rows), *above, trials[rows], short)
        if chances[first := (chances < 1).argmax()] == 1:
            start, reach = n if start + reach >= n else start, 8 * reach
            continue
        blocks = [[part[first] for part in above], *blocks[:_MOST_BLOCKS]]
        longer = _accumulated(*np.swapaxes(blocks, 0, 1))
        start, chance = int(rows[first]), chances[first]
        while chance < 1:
            found[start], start = chance, start + 1
            row = cells.at(slice(start, start + 1))
            chance = _chances(row, *longer, trials[start]).min() if start < n else 1
    is_long = max(found, default=0) >= np.clip(n / 2, 4, 10)
    # Equal rows are common, and pass for a subtotal only in a table of several longer groups.
    is_long &= short == 1 or sum(counts.max() > 2 for _, counts, _ in blocks) > 1
    return list(found) if is_long and np.prod(list(found.values())) < _CHANCE else []


def _tallies(values: Array) -> tuple[Array, Array, Array]:
    """Return what each cell adds to its column's sum and count, and its size."""
    return np.nan_to_num(values), ~np.isnan(values), np.abs(np.nan_to_num(values))


def _accumulated(sums: Array, counts: Array, sizes: Array) -> tuple[Array, Array, Array]:
    return sums.cumsum(axis=0), counts.cumsum(axis=0), np.maximum.accumulate(sizes)


def _chances(
    cells: _Cells, sums: Array, counts: Array, largest: Array, trials: Any, short: float = 1
) -> Array:
    """Estimate how likely each row is to match these sums or their means by chance, or give 1."""
    values, slack, share, width = cells
    is_empty, miss = np.isnan(values), np.abs(values - sums)
    blanks = np.where(is_empty, share + 1 / counts, 1).min(axis=1)
    # A mean, or a sum with cancelling signs, looks like any other cell. So all of a row but its id
    # must match to the last digit.
    is_near = np.minimum(miss, np.abs(values - sums / counts)) <= slack
    is_exact = is_near & (counts >= 3)
    exact = np.where(is_exact, np.maximum(share, width), 1).clip(max=1).prod(axis=1)
    exact *= blanks * trials
    is_matched = (is_near | is_empty)[:, int(values.shape[1] > 2) :].all(axis=1)
    exact[(exact >= _CHANCE) | ~is_matched] = 1
    exact[is_matched & (counts.max(axis=-1) < 3)] = short
    # A sum that exceeds its summands stands out. They may have been rounded, and a year or a rate
    # beside it is not added up.
    is_sum = miss <= slack * np.sqrt(counts) + 1e-3 * np.abs(sums)
    is_sum &= np.minimum(np.abs(values), np.abs(sums)) > largest
    filled = (~is_empty).sum(axis=1)
    has_sums = is_sum.sum(axis=1) >= np.clip(filled, 1, 2)
    has_sums &= 2 * (is_sum | is_exact).sum(axis=1) >= filled
    loose = np.where(is_sum, np.maximum(share, 2 * np.maximum(slack, miss) / np.abs(sums)), 1)
    loose = np.where(has_sums, blanks * loose.clip(max=1).prod(axis=1), 1)
    return np.asarray(np.minimum(exact, loose))
