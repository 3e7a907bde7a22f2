"""The Matrix Market format. SciPy reads any number as far as it can, so we look at each first."""

import re
from io import BytesIO
from pathlib import Path

from sgdcheck.core.arrays import Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.userdata.limits import require_size

_BANNER = re.compile(
    rb"\s*%%matrixmarket[ \t]+matrix[ \t]+(coordinate|array)"
    rb"[ \t]+(real|double|[-\w]*integer|pattern)"
    rb"[ \t]+(general|symmetric|skew-symmetric|hermitian)\b.*",
    re.IGNORECASE,
)
_SIZE = re.compile(rb"(?:\n[ \t]*(?:%.*)?)*\n[ \t]*(\d+)[ \t]+(\d+)(?:[ \t]+(\d+))?[ \t]*(?=\n)")
_REAL = rb"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan)"
# Fortran writes its exponents with a D.
_PLAIN = bytes.maketrans(b"DdE", b"eee")


def is_matrix_market(lines: list[str]) -> bool:
    return "".join(lines[:5]).lstrip().lower().startswith("%%matrixmarket")


def read_matrix_market(plain: Path, notes: list[str]) -> Matrix:
    from scipy.io import mmread

    text = plain.read_bytes() + b"\n"
    if not (banner := _BANNER.match(text)):
        first = text.lstrip()[:80].partition(b"\n")[0].decode(errors="replace")
        raise InputError(
            f"line 1 is {first!r}, and should announce real numbers in Matrix Market's format, as "
            "in '%%MatrixMarket matrix coordinate real general'. See --format"
        )
    layout, field, symmetry = (word.lower() for word in banner.groups())
    is_sparse = layout == b"coordinate"
    if not (size := _SIZE.match(text, banner.end())) or bool(size[3]) != is_sparse:
        counts = "rows, columns and entries" if is_sparse else "rows and columns"
        raise InputError(f"the first line below the comments should give the numbers of {counts}")
    n, d = int(size[1]), int(size[2])
    require_size(n, d, int(size[3]) if is_sparse else None)
    above, body = text.count(b"\n", 0, size.end()), text[size.end() :].translate(_PLAIN)
    field = field if field == b"pattern" else b"real"  # as an integer, 1.5 would be read as 1
    entry = rb"[ \t]+".join([rb"\d+"] * 2 * is_sparse + [_REAL] * (field == b"real"))
    if bad := re.search(rb"\n(?![ \t]*(?:%b[ \t]*)?(?:\n|\Z))" % entry, body, re.IGNORECASE):
        line = above + body.count(b"\n", 0, bad.end())
        shown = text.split(b"\n", line + 1)[line].decode()[:60]
        raise InputError(
            f"line {line + 1}, {shown!r}, is no entry of a matrix that line 1 announces as "
            f"'{layout.decode()} {field.decode()}'"
        )
    body = body.replace(b"+", b"")  # which SciPy refuses before a number
    sizes = b" ".join(filter(None, size.groups()))
    stated = f"line {above + 1} gives the matrix's size as {sizes.decode()!r}"
    if symmetry != b"general" and n != d:
        raise InputError(f"{stated}, but a {symmetry.decode()} matrix is square")
    triangle = n * (n - 1 if symmetry == b"skew-symmetric" else n + 1) // 2
    wanted = int(size[3]) if is_sparse else n * d if symmetry == b"general" else triangle
    if (found := sum(1 for _ in re.finditer(rb"\n[ \t]*\S", body))) != wanted:
        raise InputError(f"{stated}, so {wanted:,} entries should follow, but {found:,} do")
    head = b" ".join([b"%%MatrixMarket matrix", layout, field, symmetry]) + b"\n%" * (above - 1)
    try:
        matrix = mmread(BytesIO(head + b"\n" + sizes + body), spmatrix=False)
    except (ValueError, OverflowError) as error:
        place = re.match(r"Line (\d+)", str(error))
        raise InputError(
            f"{stated}, but {f'line {place[1]}' if place else 'an entry'} lies outside that. "
            "Indices count from 1"
        ) from None
    if is_sparse and (repeated := matrix.nnz - (matrix := matrix.tocsr()).nnz):
        if symmetry != b"general":
            raise InputError(
                f"line 1 calls the matrix {symmetry.decode()}, so one triangle should be given, "
                "but some entries stand twice. If both triangles are there, call it general"
            )
        notes.append(f"Added {repeated} repeated entries to the earlier ones in their places.")
    return matrix
