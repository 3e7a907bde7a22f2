"""Times the engine and its peers: `uv run --group bench python benchmarks/run.py --json FILE`."""

import argparse
import json
import os
import time
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

_XLA_FLAGS = (
    "--xla_cpu_enable_fast_math=true",
    "--xla_cpu_fast_math_honor_nans=true",
    "--xla_cpu_fast_math_honor_infs=true",
    "--xla_cpu_multi_thread_eigen=false",
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", type=Path, help="where to write the rows")
    parser.add_argument("--rounds", type=int, default=3, help="the best of how many (default: 3)")
    parser.add_argument("--only", default="", help="only workloads whose name holds this text")
    arguments = parser.parse_args()
    _use_one_thread()
    # Imported late, since these libraries read the environment when they load.
    from peers import IMPLEMENTATIONS
    from workloads import USERS, workloads

    rows, gains = [], defaultdict(list)
    for work in (work for work in workloads() if arguments.only in work.name):
        entrants = [
            (name, timed)
            for name, variants in IMPLEMENTATIONS.items()
            for build in variants
            if (timed := build(work))
        ]
        best: dict[str, float] = {}
        for _ in range(arguments.rounds):  # the first also compiles, and so is never the best
            for name, timed in entrants:
                start = time.perf_counter_ns()
                updates = timed()
                cost = (time.perf_counter_ns() - start) / updates
                best[name] = min(cost, best.get(name, cost))
        rows += [
            {"workload": work.name, "implementation": name, "ns_per_update": round(cost, 2)}
            for name, cost in best.items()
        ]
        gain = min(c for name, c in best.items() if name != "sgdcheck") / best["sgdcheck"]
        gains["A user's methods" if work.rule in USERS else "Our methods"].append(gain)
        times = ", ".join(f"{name} {cost:.1f}" for name, cost in best.items())
        print(f"{work.name:30}{gain:5.2f}x   ns an update: {times}", flush=True)
    if not gains:
        parser.error(f"no workload's name holds {arguments.only!r}")
    for group, each in gains.items():
        mean, least = geometric_mean(each), min(each)
        print(f"{group} against the fastest peer: {mean:.2f}x, and at least {least:.2f}x.")
    if arguments.json:
        arguments.json.write_text(json.dumps(rows, indent=1) + "\n")


def _use_one_thread() -> None:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    os.environ.update(threads, XLA_FLAGS=" ".join(_XLA_FLAGS), JAX_ENABLE_X64="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


if __name__ == "__main__":
    main()
