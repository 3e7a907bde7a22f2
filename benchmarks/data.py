"""Times `sgdcheck data` on large files: `uv run python benchmarks/data.py`. It needs Linux."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.datasets import dump_svmlight_file


def dense(folder: Path, n: int) -> list[str]:
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((n, 100))
    table = pd.DataFrame(rows).add_prefix("x").assign(y=rows.sum(axis=1) + rng.standard_normal(n))
    table.to_csv(path := folder / "dense.csv", index=False, float_format="%.6g")
    return [str(path)]


def sparse(folder: Path, n: int) -> list[str]:
    rng, d, entries = np.random.default_rng(0), 50_000, 50 * n
    where = np.arange(entries, dtype=np.int32) // 50, rng.integers(d, size=entries, dtype=np.int32)
    rows = csr_array((rng.standard_normal(entries), where), shape=(n, d))
    path = str(folder / "sparse.libsvm")
    dump_svmlight_file(rows, rows @ rng.standard_normal(d) + rng.standard_normal(n), path)
    return [path, "--ridge", "0.01"]


def main() -> None:
    for write in (dense, sparse):
        for n in (10_000, 100_000):
            with TemporaryDirectory() as folder:
                command = [str(Path(sys.executable).with_name("sgdcheck")), "data"]
                command += [*write(Path(folder), n), "--out", f"{folder}/out"]
                start = time.perf_counter()
                process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
                _, status, usage = os.wait4(process.pid, 0)
                seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1024
                print(
                    f"{write.__name__}, {n:,} rows: {seconds:.0f} s, largest process "
                    f"{megabytes:.0f} MB, exit status {os.waitstatus_to_exitcode(status)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
