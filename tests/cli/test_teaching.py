"""The commands of a lesson."""

from pathlib import Path

from PIL import Image


def test_compare_takes_names_as_typed_and_races_them(run):
    status, out, _ = run("compare maze.txt -a BFS,dfs -a 'A*' --watch -o race.gif --speed 4")
    assert (status, out.count("search steps")) == (0, 3)
    assert [line.split()[0] for line in out.splitlines()[-3:]] == ["bfs", "dfs", "astar"]
    with Image.open("race.gif") as gif:
        assert gif.n_frames > 20
    assert "--watch cannot be used with --json" in run("compare maze.txt --watch --json").err


def test_dfs_is_not_lucky_in_a_perfect_maze(run):
    run("generate 15x15 --kind dfs --seed 1 -o perfect.txt")
    assert "luck" not in run("compare perfect.txt").out
    assert "by luck" in run("compare - -a guided-dfs", "S.G\n...").out


def test_a_worksheet_is_generated_and_solved(run):
    for name in "sheet.pdf", "sheet.svg":
        assert run(f"generate 11x15 --seed 1 -o {name}").status == 0
        status, _, err = run(f"solve {name}")
        assert (status, "from a gap to a gap" in err) == (0, True)
    assert "plain drawing" in run("generate 11x15 --kind terrain -o hills.svg").err


def test_pixels_go_to_the_outputs_that_have_them(run):
    assert run("solve maze.txt -o a.png -o a.svg -o a.csv --pixels 210").status == 0
    assert 'width="210" height="110"' in Path("a.svg").read_text()
    assert "--pixels applies only" in run("solve maze.txt -o a.csv --pixels 210").err
    run("generate 11x21 -o b.png --pixels 210")
    run("convert maze.txt c.png --pixels 210")
    for name in "a.png", "b.png", "c.png":
        with Image.open(name) as image:
            assert image.size == (210, 110)
