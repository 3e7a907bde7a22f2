import os
import resource
import shutil
import signal
import time

import pytest


def wait_for(project, pattern, process):
    while not (found := list(project.folder.glob(pattern))):
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.01)
    return found


@pytest.mark.parametrize(
    ("how", "moment"),
    [
        (signal.SIGKILL, "results/*/logs/solve/*.log"),
        (signal.SIGKILL, "results/*/*/paper/figures/*/.partial-*"),
        (signal.SIGINT, "results/*/logs/judge/*.log"),
    ],
)
def test_the_same_command_finishes_an_interrupted_run(fresh, reference, how, moment):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background shell may have it ignored

    process = fresh.start(start_new_session=True, preexec_fn=interruptible)
    wait_for(fresh, moment, process)
    os.killpg(process.pid, how)
    process.communicate()
    assert process.returncode != 0
    assert fresh.run().count("rule data:") < 2  # finished work is kept
    assert fresh.results() == reference.results()


def test_two_live_runs_never_share_a_folder(fresh, reference):
    first = fresh.start(start_new_session=True)
    wait_for(fresh, "results/*/logs/data/*.log", first)
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        assert "another run is at work" in fresh.run(succeeds=False)
    finally:
        os.killpg(first.pid, signal.SIGCONT)
        first.communicate()
    assert first.returncode == 0
    assert fresh.results() == reference.results()


def test_a_full_disk_leaves_no_result(fresh, reference):
    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    assert "File too large" in fresh.run(succeeds=False, preexec_fn=nearly_full)
    assert not list(fresh.folder.glob("results/*/runs/robbins_monro.npz"))
    fresh.run()
    assert fresh.results() == reference.results()


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("runs/robbins_monro.npz", lambda path: path.write_bytes(path.read_bytes()[:1000])),
        (
            "*/paper/figures/noise/*.csv",
            lambda path: path.write_text(path.read_text().replace("1", "2")),
        ),
        ("*/paper", shutil.rmtree),
        ("*/paper/figures/cases.csv", os.remove),
    ],
)
def test_a_damaged_or_deleted_result_is_rebuilt(built, reference, pattern, harm):
    (path,) = built.folder.glob(f"results/*/{pattern}")
    harm(path)
    assert "Nothing to be done" not in built.run()
    assert built.results() == reference.results()
