"""What differs on Windows, simulated: closed pipes, colours, `~`, quoting and encodings."""

import errno
import io
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import mazeway
from mazeway.cli import main, streams, wording

COMMANDS = [
    "solve maze.txt",
    "solve maze.txt --watch --delay 0",
    "solve maze.txt --json",
    "solve 迷路.txt --watch --delay 0 --moves hex-odd-r",
    "solve 迷路.txt",
    "compare maze.txt -a bfs,dfs --watch --delay 0",
    "distances rooms.txt",
    "batch maze.txt trips.csv --together --agents 2 --seconds 0",
    "batch maze.txt sites.csv --matrix",
    "generate 9x9",
    "convert 迷路.txt 迷路.map",
    "play --help",
]


class Output(io.BytesIO):
    """A terminal or a pipe, which may fail as a closed pipe does on Windows."""

    def __init__(self, is_terminal=False, failures=0):
        super().__init__()
        self.isatty, self.failures = lambda: is_terminal, failures

    def write(self, data):
        if self.failures:
            self.failures -= 1
            raise OSError(errno.EINVAL, "Invalid argument")
        return super().write(data)


class WindowsSys:
    platform = "win32"

    def __getattr__(self, name):
        return getattr(sys, name)


@pytest.fixture
def colorama(monkeypatch):
    """Let the command's own modules, and no library, believe that they are on Windows."""
    stand_in = SimpleNamespace(just_fix_windows_console=Mock())
    monkeypatch.setitem(sys.modules, "colorama", stand_in)
    for module in streams, wording:
        monkeypatch.setattr(module, "sys", WindowsSys())
    return stand_in


def run_into(line, out, err, encoding="utf-8"):
    texts = [
        io.TextIOWrapper(out, encoding),
        io.TextIOWrapper(err, encoding, errors="backslashreplace"),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", texts[0])
        patch.setattr(sys, "stderr", texts[1])
        status = main(shlex.split(line))
    for text in texts:
        text.detach()
    return status


@pytest.mark.parametrize("line", ["solve maze.txt", "solve maze.txt --watch", "generate 201x201"])
def test_a_closed_pipe_is_status_141_and_silent(run, colorama, line):
    err = Output()
    assert run_into(line, Output(failures=1), err) == 141
    assert b"mazeway:" not in err.getvalue()


def test_a_name_that_windows_forbids_is_not_taken_for_a_closed_pipe(run, colorama, monkeypatch):
    monkeypatch.setattr(Path, "open", Mock(side_effect=OSError(errno.EINVAL, "Invalid", "a?.txt")))
    assert run("solve a?.txt") == (2, "", "mazeway: a?.txt: Invalid.\n")


def test_colours_are_switched_on_before_any_is_printed(run, colorama, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    out, before = Output(is_terminal=True), []
    colorama.just_fix_windows_console.side_effect = lambda: before.append(out.getvalue())
    assert run_into("solve maze.txt", out, Output()) == 0
    assert (before, b"\x1b[" in out.getvalue()) == ([b""], True)


@pytest.mark.parametrize(
    ("value", "typed"),
    [("#", '"#"'), ("@", '"@"'), (" ", '" "'), ("0,5", "0,5"), ('"', r'"\""'), ("/\\", r'"/\\"')],
)
def test_advice_is_quoted_for_cmd(colorama, value, typed):
    assert wording.as_flags({"wall": value}) == f"--wall {typed}"


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("solve ~/maze.txt -o ~/a.txt --understood=~/b.png", "a.txt b.png"),
        ("solve ~/maze.txt --start ~/sites.csv --goal ~/sites.csv --avoid ~/sites.csv", ""),
        ("solve ~/office.yaml --start 49,10 --goal 49,11 --avoid ~/office.yaml", ""),
        ("solve ~/cover.tif --heights ~/dem.tif --slope tobler --start 0,0 --goal 1,1", ""),
        ("distances ~/maze.txt -o ~/a.npy --sources ~/b.npy", "a.npy b.npy"),
        ("batch ~/maze.txt ~/trips.csv --nearest --snap 2 -o ~/a.csv", "a.csv"),
        ("compare ~/maze.txt -a bfs -o ~/a.png", "a.png"),
        ("convert ~/maze.txt ~/a.json", "a.json"),
        ("generate 9x9 -o ~/a.txt", "a.txt"),
    ],
)
def test_every_path_may_begin_with_the_home_folder(run, tmp_path, monkeypatch, line, written):
    Path("sites.csv").write_text("row,col\n1,1\n", "utf-8")
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    status, _, err = run(line)
    assert status == 0, err
    assert all((tmp_path / name).exists() for name in written.split())


def test_a_tilde_that_is_no_folder_stays(run):
    Path("~root").write_text("S~*\n...", "utf-8")
    assert "steps: 4" in run("solve ~root --wall ~ --goal *").out


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.parametrize("line", COMMANDS)
def test_every_command_prints_in_any_encoding(run, line, encoding):
    Path("迷路.txt").write_text("█████\n█S G█\n█████\n", "utf-8")
    Path("sites.csv").write_text("name,row,col\nZürich,1,1\nKöln,1,3\n", "utf-8")
    terminal, pipe = Output(is_terminal=True), Output()
    assert [run_into(line, out, Output(), encoding) for out in (terminal, pipe)] == [0, 0]
    assert "?" not in terminal.getvalue().decode(encoding) or "sites" in line
    assert "?" not in pipe.getvalue().decode("utf-8")


def test_a_drawing_keeps_its_meaning_in_ascii_and_reads_back_from_a_pipe(run, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    Path("blocks.txt").write_text("█████\n█S G█\n█████\n", "utf-8")
    terminal, pipe = Output(is_terminal=True), Output()
    for out in terminal, pipe:
        run_into("solve blocks.txt", out, Output(), "ascii")
    assert terminal.getvalue().split()[:3] == [b"#####", b"#S*G#", b"#####"]
    Path("saved.txt").write_bytes(b"\n".join(pipe.getvalue().splitlines()[:3]))
    assert mazeway.solve(mazeway.read("saved.txt")).steps == 2
