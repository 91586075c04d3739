"""`solve --watch`, in a pseudo-terminal whose screen pyte keeps."""

import io
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pyte
import pytest
from rich.console import Console

import mazeway
from mazeway.show import watch as watching

ENTER, LEAVE, SHOW_CURSOR, HOME = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[H"
FORK = "#########\n#S......#\n#.#######\n#......G#\n#########\n"


class Terminal:
    def __init__(self, path, *options, size=(24, 80), **variables):
        termios = pytest.importorskip("termios", reason="this system has no pseudo-terminals")
        self.size, self.output = size, b""
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, size)
        ours = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR")
        env = {name: value for name, value in os.environ.items() if name not in ours}
        env |= {"TERM": "xterm-256color", "PYTHONUTF8": "1", **variables}
        command = [sys.executable, "-m", "mazeway", "solve", path, "--watch", *options]
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=env)
        os.close(slave)

    def read(self, until=None):
        with suppress(OSError):  # which is how Linux says that the other side has closed
            while not (until and until in self.output):
                assert select.select([self.master], [], [], 30)[0], "the command hangs"
                if not (piece := os.read(self.master, 1 << 16)):
                    break
                self.output += piece
        return self

    def finish(self):
        self.read()
        os.close(self.master)
        return self.process.wait()

    def screen(self, output):
        screen = pyte.Screen(*self.size[::-1])
        pyte.ByteStream(screen).feed(output)
        return screen

    @property
    def frames(self):
        live = self.output.partition(ENTER)[2].partition(LEAVE)[0]
        return [self.screen(frame) for frame in live.split(HOME) if b"explored" in frame]

    @property
    def left_behind(self):
        return self.screen(self.output.partition(LEAVE)[2])


@pytest.fixture
def fork(tmp_path):
    (tmp_path / "fork.txt").write_text(FORK)
    return tmp_path / "fork.txt"


@pytest.fixture
def clock(monkeypatch):
    """A clock that only sleeping moves, so that no frame is skipped however busy the machine."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(watching, "time", fake := Clock())
    return fake


def played(maze, algorithm, delay=None, **settings):
    settings = {"width": 80, "height": 24, "force_terminal": True, "no_color": True} | settings
    console = Console(
        file=io.StringIO(), legacy_windows=False, _environ={"TERM": "xterm"}, **settings
    )
    watching.play_search(maze, mazeway.solve(maze, algorithm=algorithm, trace=True), delay, console)
    return console.file.getvalue()


def styled(screen, letter):
    return {
        char.fg for row in screen.buffer.values() for char in row.values() if char.data == letter
    }


def test_the_search_plays_without_flicker_and_leaves_its_route(fork):
    terminal = Terminal(fork, "-a", "parallel")
    assert terminal.finish() == 0
    assert b"\x1b[2J" not in terminal.output
    assert b"\x1b[2K" not in terminal.output
    assert any("◎" in "".join(frame.display[:5]) for frame in terminal.frames)
    last = terminal.left_behind
    assert last.display[3].rstrip() == "██• • • • • • G ██"
    assert "steps: 8" in map(str.strip, last.display)


def test_depth_first_search_is_seen_to_back_out(clock):
    frames = played(mazeway.parse(FORK), "dfs").split(HOME.decode())
    top_rows = [frame.splitlines()[1] for frame in frames if "current" in frame]
    screen = pyte.Screen(80, 50)
    pyte.Stream(screen).feed("\r\n".join(top_rows))
    rows = [row.strip("█ ") for row in screen.display]
    assert rows[7:10] == ["S o o o o o ◎", "S o o o o ◎ x", "S o o o ◎ x x"]


def test_the_two_sides_differ_in_colour_unless_no_color_is_set(tmp_path):
    (path := tmp_path / "open.txt").write_text("....S.....G....\n" + "...............\n" * 3)
    for variables, colours in ({}, 2), ({"NO_COLOR": "1"}, 0):
        terminal = Terminal(path, "-a", "bidirectional", "--delay", "0.001", **variables)
        terminal.finish()
        assert len(styled(terminal.left_behind, "o") - {"default"}) == colours
    assert b"38;" not in terminal.output


def test_ctrl_c_restores_the_terminal(fork):
    terminal = Terminal(fork, "--delay", "10").read(until=b"visited")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 130
    after = terminal.output.partition(ENTER)[2]
    assert LEAVE in after
    assert SHOW_CURSOR in after
    assert b"Traceback" not in after


@pytest.mark.parametrize("variables", [{}, {"NO_COLOR": "1"}])
def test_a_large_maze_is_scaled_to_the_window(tmp_path, variables):
    mazeway.save(path := tmp_path / "big.txt", mazeway.generate(301, 501, "kruskal", seed=1))
    terminal = Terminal(path, "--delay", "0.00001", size=(20, 50), **variables)
    terminal.finish()
    for frame in terminal.frames[0], terminal.frames[-1], terminal.left_behind:
        assert "explored" in frame.display[15]
    lines = [line.rstrip() for line in terminal.left_behind.display]
    assert "S" in lines[0]  # in a live frame, the current cell may cover an end
    assert lines[14].endswith("G")


@pytest.mark.parametrize(
    ("cells", "delay", "seconds"), [(9, None, 0.9), (9, 2, 18), (9999, None, 12)]
)
def test_the_pace_suits_the_maze_unless_it_is_given(clock, cells, delay, seconds):
    played(mazeway.parse("S".ljust(cells - 1, ".") + "G"), "bfs", delay, width=8, height=5)
    assert clock.now == pytest.approx(seconds, abs=0.05)


def test_a_pipe_gets_the_last_frame_alone(clock):
    assert played(mazeway.parse(FORK), "dfs", force_terminal=False).splitlines() == [
        "██████████████████",
        "██S x x x x x x ██",
        "██• ██████████████",
        "██• • • • • • G ██",
        "██████████████████",
        "dfs  15 explored   • route   o stack   x visited",
    ]
    assert clock.now == 0


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (4, 200), (60, 7)])
def test_no_window_is_too_small(clock, size):
    lines = played(mazeway.parse(FORK), "bfs", 0, height=size[0], width=size[1]).splitlines()
    assert 2 <= len(lines) <= max(2, size[0] - 1)


def test_a_delay_meant_as_milliseconds_is_refused():
    with pytest.raises(mazeway.MazeError, match="delay in seconds is 100"):
        played(mazeway.parse(FORK), "bfs", 100)
