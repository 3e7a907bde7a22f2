"""Changes to the committed files themselves, each of which `verify` must name."""

import re

import pytest

from sgdcheck.report.differences import difference

NUMBER = r"((?=[\d.]*[1-9])\d+(?:\.\d+)?)"


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("figures/claims.json", '"measured": '),
        ("figures/claims.json", '"tried": '),
        ("figures/claims.json", '"closest": '),
        ("figures/claims.json", '"conclusion": "[^"\\d]* '),
        ("figures/constants.csv", "multiplied,"),
        ("figures/networks/network-piecewise.csv", ",line,[^,]*,"),
        ("figures/steps/sgd-constant-step-printed.py", "\neta = "),
        ("docs/comparisons.md", r"\| "),
        ("notebooks/09-your-own.ipynb", r"\| standardised \| "),
    ],
)
def test_a_number_may_move_by_rounding_and_no_further(root, tmp_path, name, before):
    def difference_of(factor):
        def scaled(found):
            return f"{found[1]}{float(found[2]) * factor!r}"

        text, count = re.subn(f"({before}){NUMBER}", scaled, (root / name).read_text(), count=1)
        assert count
        (changed := tmp_path / (root / name).name).write_text(text)
        return difference(changed, root / name)

    assert difference_of(1 + 1e-5) is None
    assert "line" in difference_of(1 + 3e-4)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("figures/steps/sgd-constant-step-printed.py", "assert not", "assert"),
        ("figures/audit.csv", ",killed,", ",open,"),
        ("notebooks/00-tour.ipynb", "ten-minute", "long"),
        ("notebooks/00-tour.ipynb", "iVBOR", "AAAAA"),
        ("notebooks/09-your-own.ipynb", '"verdict": "refuted"', '"verdict": "holds"'),
        ("notebooks/00-tour.ipynb", '"cells"', '"'),
    ],
)
def test_any_other_change_counts(root, tmp_path, name, old, new):
    text = (root / name).read_text()
    assert old in text
    (changed := tmp_path / (root / name).name).write_text(text.replace(old, new, 1))
    assert difference(changed, root / name)
