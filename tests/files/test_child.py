"""A renderer's child process: its limits, and that it never outlives its parent."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mazeway import MazeError
from mazeway.files import File, child
from mazeway.files.child import run_in_child

FILE = File("name", b"content")

RENDERERS = """
import os, time
from mazeway import MazeError

def noisy(file, suffix):
    os.write(1, b"noise")
    return file.read() + suffix

def refuse(file):
    raise MazeError("is 2.", subject="page")

def crash(file):
    os._exit(9)

def wait(file):
    time.sleep(9999)

def fill_memory(file):
    kept = b"x" * 1_000_000_000
    hold_the_gil(file)

def hold_the_gil(file):
    open("started", "w").close()
    sum(range(10**15))
"""

SCRIPT = """
import threading, renderers
from mazeway.files import File
from mazeway.files.child import run_in_child

thread = threading.Thread(target=run_in_child, args=["", renderers.hold_the_gil, File("", b"")])
thread.{}()
"""


@pytest.fixture
def renderers(tmp_path, monkeypatch):
    (tmp_path / "renderers.py").write_text(RENDERERS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    before = set(psutil.Process().children())
    yield __import__("renderers")
    del sys.modules["renderers"]
    assert set(psutil.Process().children()) <= before


def test_threads_each_get_their_own_result_whatever_is_printed(renderers):
    with ThreadPoolExecutor() as threads:
        results = threads.map(
            lambda end: run_in_child("", renderers.noisy, FILE, end), [b"1", b"2"]
        )
    assert list(results) == [b"content1", b"content2"]


def test_an_error_comes_back_whole(renderers):
    with pytest.raises(MazeError, match="page is 2") as caught:
        run_in_child("", renderers.refuse, FILE)
    assert caught.value.subject == "page"


@pytest.mark.parametrize(
    "name, limit, value, message",
    [
        ("crash", "SECONDS", 60, "crashed"),
        ("fill_memory", "MEMORY", 500_000_000, "limit of 0.5 GB"),
        ("hold_the_gil", "SECONDS", 0.5, "limit of .* seconds"),
        ("wait", "SECONDS", 0.25, "limit of .* seconds"),
    ],
)
def test_each_failure_is_named(renderers, monkeypatch, name, limit, value, message):
    monkeypatch.setattr(child, limit, value)
    with pytest.raises(MazeError, match=f"this file .*{message}"):
        run_in_child("this file", getattr(renderers, name), FILE)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "method, kill, name",
    [("run", "kill", "SIGINT"), ("run", "kill", "SIGKILL"), ("start", "killpg", "SIGINT")],
    ids=["interrupted", "killed", "Ctrl-C at a terminal, while a thread reads"],
)
def test_a_script_that_is_stopped_leaves_no_process(renderers, tmp_path, method, kill, name):
    # With no time limit to speak of, only the signal can end the child.
    script = "import mazeway.files.child as c; c.SECONDS = 9999" + SCRIPT.format(method)
    (tmp_path / "script.py").write_text(script)
    with subprocess.Popen(
        [sys.executable, "script.py"], stderr=subprocess.DEVNULL, start_new_session=True
    ) as parent:
        while not os.path.exists("started") and parent.poll() is None:
            time.sleep(0.01)
        children = psutil.Process(parent.pid).children()
        getattr(os, kill)(parent.pid, getattr(signal, name))
    assert len(children) == 2
    while any(map(is_running, children)):  # the test's timeout is what fails
        time.sleep(0.01)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_a_crash_is_named_in_a_program_that_ignores_sigchld(renderers):
    previous = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with pytest.raises(MazeError, match="crashed"):
            run_in_child("this file", renderers.crash, FILE)
    finally:
        signal.signal(signal.SIGCHLD, previous)
