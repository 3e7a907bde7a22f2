"""The process that `warm` starts. It imports what jobs need, and forks for each."""

import gc
import io
import json
import os
import select
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module


@cache
def _load(*modules: str) -> None:
    for module in modules:
        import_module(module)


@cache
def _start_compiler() -> None:
    _load("sgdcheck.engine.ensemble", "scipy.optimize", "scipy.special")
    import_module("numba").njit(lambda: 0)()


@cache
def _prepare_for_many() -> None:
    """The convex solvers; and the parts that most loops share, which numba keeps only in memory."""
    from sgdcheck.backends.agreement import check_engine
    from sgdcheck.methods.sgd import gradient_descent
    from sgdcheck.problems.polylines import polylines
    from sgdcheck.problems.regression import regression

    _load("cvxpy", "PEPit")
    for problem in (polylines("", [1], [0], 1), regression("", [[1, 0], [0, 1]], [1, 1])):
        check_engine(problem, gradient_descent(0.5), ("least-gradient",))


@cache
def _start_drawing() -> None:
    """A first figure loads the fonts' tables and the grammar of mathematical text."""
    _load("sgdcheck.pipeline.stages.plot", "sgdcheck.pipeline.stages.gallery")
    page = import_module("sgdcheck.plots.page")
    with page.styled("paper"):
        figure = page.Figure(figsize=(1, 1))
        figure.text(0, 0, "$x$")
        for kind in ("png", "pdf"):
            figure.savefig(io.BytesIO(), format=kind)


# In the order in which a build comes to need them. They are made while no job waits.
_PREPARATIONS: dict[Callable[[], None], tuple[str, ...]] = {
    _start_compiler: ("solve", "search"),
    _start_drawing: ("plot", "own_report", "data_report"),
}
# A smaller build would not win back the seconds that `_prepare_for_many` takes.
_MANY_EXPERIMENTS = 6


def serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    _load("sgdcheck.cli", "sgdcheck.pipeline.study")
    import_module("sgdcheck.pipeline.catalogue").catalogue()
    idle, served = list(_PREPARATIONS), 0
    while sys.stdin not in (
        ready := select.select([sys.stdin, listener], [], [], 0 if idle else None)[0]
    ):
        if not ready:
            idle.pop(0)()
            continue
        with listener.accept()[0] as connection, suppress(OSError, ValueError):
            streams = socket.recv_fds(connection, 1, 2)[1]
            request = json.loads(connection.makefile().readline())
            _prepare(request[0][1], served := served + 1)
            if not os.fork():
                listener.close()
                _work(connection, streams, *request)
            for stream in streams:
                os.close(stream)
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _prepare(stage: str, served: int) -> None:
    wanted = [make for make, stages in _PREPARATIONS.items() if stage in stages]
    wanted.append(partial(_load, f"sgdcheck.pipeline.stages.{stage}"))
    if stage == "data" and served >= _MANY_EXPERIMENTS:
        wanted.append(_prepare_for_many)
    for make in wanted:
        with suppress(Exception):  # the job meets it again, and reports it
            make()
    gc.freeze()


def _work(
    connection: socket.socket,
    streams: list[int],
    arguments: list[str],
    folder: str,
    environment: dict[str, str],
) -> None:
    def watch() -> None:
        """A job that is cancelled closes its connection, and a build that ends closes the input."""
        select.select([connection, sys.stdin], [], [])
        os._exit(1)

    status = 1
    try:
        for ours, theirs in enumerate(streams, 1):
            os.dup2(theirs, ours)
        os.chdir(folder)
        os.environ.update(environment)
        threading.Thread(target=watch).start()
        gc.set_threshold(200_000)  # as the command does
        gc.enable()
        status = import_module("sgdcheck.cli").main(arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            connection.sendall(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
