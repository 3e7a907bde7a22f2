"""Spares each of a build's hundreds of jobs the second or two of its imports.

A local run starts one process that makes them. `sgdcheck job` then has that process fork, and
hands it its arguments and streams. Where there is none, the job simply runs by itself.
"""

import json
import os
import socket
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

ADDRESS = "SGDCHECK_WARM"
_SETTINGS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc would hand each large array back to the system, and fault the next one in anew.
_SETTINGS |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


@contextmanager
def serving(environment: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Gives the variable that leads jobs to it. It ends, with its jobs, when this process does."""
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory(prefix="sgdcheck-") as folder:
        with socket.socket(socket.AF_UNIX) as listener:
            try:
                listener.bind(address := f"{folder}/socket")
            except OSError:  # as where the path is too long
                yield {}
                return
            listener.listen(1024)
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "sgdcheck.pipeline.server", str(listener.fileno())],
                env={**environment, **_SETTINGS},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
            )
        with process:
            try:
                yield {ADDRESS: json.dumps([sys.prefix, address])}
            finally:
                process.kill()


def hand_over(arguments: list[str]) -> int | None:
    """The job's exit status, or None if it is left to the caller."""
    prefix, address = json.loads(os.environ.get(ADDRESS, '["", ""]'))
    if prefix != sys.prefix:
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        request = [arguments, os.path.realpath("."), dict(os.environ)]
        try:
            connection.connect(address)
            socket.send_fds(connection, [b"."], [1, 2])
            connection.sendall(json.dumps(request).encode() + b"\n")
        except OSError:
            return None
        with suppress(OSError):
            if status := connection.recv(1):
                return status[0]
        print("sgdcheck: the job was killed, perhaps for lack of memory", file=sys.stderr)
        return 3
