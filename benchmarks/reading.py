"""Reading text against solving it, how that grows with the file, and the command's start."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import mazeway
from benchmarks.harness import agree, in_new_process, peak_growth, print_table, timed

SIDES = 1001, 2001, 4001


def line_art(text: str) -> str:
    rows = []
    for number, line in enumerate(text.split("\n")):
        cells = np.frombuffer(line.encode(), np.uint8)
        wide = np.full((len(cells) // 2 + 1, 3), ord(" "), np.uint8)
        wide[:, 0], wide[:-1, 1] = cells[::2], cells[1::2]
        if number % 2 == 0:
            wide[:, 1:] = np.where(wide[:, 1:2] == ord("#"), ord("-"), ord(" "))
        rows.append(wide.tobytes()[:-2].decode().replace("#", "|" if number % 2 else "+"))
    return "\n".join(rows)


def digits(text: str) -> str:
    return text.translate(str.maketrans(" #SG", "0123"))


STYLES = {
    "`#` and space": lambda text: text,
    "`█` and space": lambda text: text.replace("#", "█"),
    "`+--+` line art": line_art,
    "digits": digits,
    "CSV": lambda text: "\n".join(map(",".join, digits(text).split("\n"))),
}


def memory_to_read(path: Path) -> int:
    mazeway.parse("S.#\n..G")  # loads the code
    return peak_growth(lambda: mazeway.read(path))[0]


def measure(folder: Path):
    for side in SIDES:
        maze = mazeway.generate(side, side, kind="kruskal", seed=1)
        solving, route = timed(lambda maze=maze: mazeway.solve(maze, workers=1), 3)
        text = mazeway.draw(maze)
        for style in STYLES if side == SIDES[-1] else list(STYLES)[:1]:
            path = folder / "maze.txt"
            path.write_text(STYLES[style](text), encoding="utf-8")
            reading, read = timed(lambda path=path: mazeway.read(path), 3)
            agree(style, mazeway.solve(read).steps, route.steps)
            size, peak = path.stat().st_size / 1e6, in_new_process(memory_to_read, path) / 1e6
            yield side, style, size, peak, reading * 1e3, solving * 1e3, reading / solving


def start_up(folder: Path):
    # An installed package has its bytecode; the first run of each program writes it here.
    cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    settings = {"env": os.environ | cached, "capture_output": True}

    def run(program: str, *arguments: str) -> float:
        command = [sys.executable, "-c", program, *arguments]
        return timed(lambda: subprocess.run(command, check=True, **settings), 9)[0]

    example = Path(__file__).parents[1] / "examples" / "maze.txt"
    numpy = run("import numpy")
    for options in [], ["--start", "1,1"]:
        program = "from mazeway.cli import main; raise SystemExit(main())"
        solve = run(program, "solve", str(example), *options)
        yield " ".join(options) or "none", numpy * 1e3, solve * 1e3, solve / numpy


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            "Reading a Kruskal maze, best of 3 (target: at most 10x its solve, at 4001 in `#`)",
            ["side", "style", "file, MB", "peak, MB", "read, ms", "solve, ms", "read / solve"],
            measure(Path(scratch)),
        )
        print_table(
            "Start-up, best of 9 (target: at most 2.5x)",
            ["options", "import numpy, ms", "mazeway solve examples/maze.txt, ms", "ratio"],
            start_up(Path(scratch)),
        )
