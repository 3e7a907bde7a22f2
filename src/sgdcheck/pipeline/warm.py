"""Spares each of a build's hundreds of jobs the second or two of its imports.

A local run starts one process that has made them. `sgdcheck job` then has that process fork, and
hands it its arguments and streams. Where there is none, the job simply runs by itself.
"""

import json
import os
import socket
import sys
from functools import cache

_ADDRESS = "SGDCHECK_WARM"
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_MODULES = (
    *("sgdcheck.cli", "sgdcheck.pipeline.study", "sgdcheck.engine.ensemble", "scipy.optimize"),
    *("sgdcheck.pipeline.stages.gallery", "sgdcheck.pipeline.stages.plot"),
    "matplotlib.backends.backend_pdf",
)


@cache
def start() -> object:
    """It lives for as long as this process holds its standard input open."""
    import subprocess
    import tempfile

    folder = tempfile.TemporaryDirectory(prefix="sgdcheck-")
    os.environ[_ADDRESS] = json.dumps([sys.prefix, f"{folder.name}/socket"])
    return folder, subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, f"{folder.name}/socket"],
        env=os.environ | dict.fromkeys(_ONE_THREAD, "1"),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def hand_over(arguments: list[str]) -> int | None:
    """The job's exit status, or None if it is left to the caller."""
    prefix, address = json.loads(os.environ.get(_ADDRESS, '["", ""]'))
    if prefix != sys.prefix:
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address)
        except OSError:  # it is still importing
            return None
        socket.send_fds(connection, [b"."], [1, 2])
        request = [arguments, os.path.realpath("."), dict(os.environ)]
        connection.sendall(json.dumps(request).encode() + b"\n")
        if not (status := connection.recv(1)):
            print("sgdcheck: the job was killed, perhaps for lack of memory", file=sys.stderr)
        return status[0] if status else 3


def _serve(address: str) -> None:
    import gc
    import select
    import socketserver
    import threading
    import traceback
    from importlib import import_module

    class Job(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            for stream, theirs in enumerate(socket.recv_fds(self.request, 1, 2)[1], 1):
                os.dup2(theirs, stream)
            arguments, folder, environment = json.loads(self.rfile.readline())
            os.chdir(folder)
            os.environ.update(environment)
            # A job that is cancelled closes its connection.
            threading.Thread(target=lambda: (self.request.recv(1), os._exit(1))).start()
            try:
                status = import_module("sgdcheck.cli").main(arguments)
            except BaseException:
                traceback.print_exc()
                status = 1
            sys.stdout.flush()
            self.wfile.write(bytes([status]))

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        max_children = request_queue_size = 1024

    gc.disable()
    for module in _MODULES:
        import_module(module)
    import_module("sgdcheck.pipeline.catalogue").catalogue()
    import_module("numba").njit(lambda: 0)()
    gc.freeze()
    gc.enable()
    server = Server(address, Job)
    while sys.stdin not in select.select([sys.stdin, server], [], [])[0]:
        server.handle_request()
        server.service_actions()


if __name__ == "__main__":
    _serve(sys.argv[1])
