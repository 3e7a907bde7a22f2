"""When two texts, or two pictures, are the same but for rounding."""

import io
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

# A pixel differs if a channel is off by this much, and a picture if this many pixels are.
_SHADE, _PIXELS = 48, 12
NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def same_text(old: str, new: str, tolerance: float) -> bool:
    first, second = NUMBER.split(old), NUMBER.split(new)
    if [" ".join(t.split()) for t in first[::2]] != [" ".join(t.split()) for t in second[::2]]:
        return False
    return bool(
        np.allclose(
            np.array(first[1::2], float), np.array(second[1::2], float), rtol=tolerance, atol=0
        )
    )


def same_picture(old: Path | io.BytesIO, new: Path | io.BytesIO) -> bool:
    try:
        files = [s.read_bytes() if isinstance(s, Path) else s.getvalue() for s in (old, new)]
        if files[0] == files[1]:
            return True
        first, second = (Image.open(io.BytesIO(file)).convert("RGB") for file in files)
    except OSError:
        return False
    red, green, blue = np.asarray(ImageChops.difference(first, second)).T > _SHADE
    return first.size == second.size and int(np.count_nonzero(red | green | blue)) < _PIXELS
