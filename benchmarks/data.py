"""Times `sgdcheck data` on large files: `uv run python benchmarks/data.py`. It needs Linux."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.datasets import dump_svmlight_file


def dense(folder: Path, n: int, d: int) -> list[str]:
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((n, d))
    table = pd.DataFrame(rows).add_prefix("x").assign(y=rows.sum(axis=1) + rng.standard_normal(n))
    table.to_csv(path := folder / "dense.csv", index=False, float_format="%.6g")
    return [str(path)]


def sparse(folder: Path, n: int, d: int) -> list[str]:
    rng, entries = np.random.default_rng(0), 50 * n
    where = np.arange(entries, dtype=np.int32) // 50, rng.integers(d, size=entries, dtype=np.int32)
    rows = csr_array((rng.standard_normal(entries), where), shape=(n, d))
    path = str(folder / "sparse.libsvm")
    dump_svmlight_file(rows, rows @ rng.standard_normal(d) + rng.standard_normal(n), path)
    return [path, "--ridge", "0.01"]


def main() -> None:
    sizes = [(dense, n, 100) for n in (10_000, 100_000, 1_000_000)]
    sizes += [(dense, 20, d) for d in (50_000, 200_000)]
    sizes += [(sparse, n, 50_000) for n in (10_000, 100_000)]
    for write, n, d in sizes:
        # A child starts with its parent's memory, so the data is made in a process of its own.
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            command = [str(Path(sys.executable).with_name("sgdcheck")), "data"]
            command += [*pool.submit(write, Path(folder), n, d).result(), "--out", f"{folder}/out"]
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1024
            print(
                f"{write.__name__} {n:,} x {d:,}: {seconds:.0f} s, largest process "
                f"{megabytes:.0f} MB, exit status {os.waitstatus_to_exitcode(status)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
