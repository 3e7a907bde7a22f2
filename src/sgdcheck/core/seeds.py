"""Seeds derive from names, so that no result depends on cores, job order or chunking."""

import hashlib

import numpy as np


def derive(*names: object) -> int:
    text = "\x1f".join(map(str, names))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=16).digest(), "big")


def generator(*names: object) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(derive(*names)))
