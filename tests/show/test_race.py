"""A comparison's race: in the terminal, as a GIF and in a notebook."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image, ImageSequence
from rich.console import Console

import mazeway
from mazeway.show import notebook, palette, race, watch

# Up is tried first, and is a dead end: DFS has to back out of it.
FORK = mazeway.parse("###\n" + "#.#\n" * 5 + "#S#\n" + "#.#\n" * 4 + "#G#\n###\n")
ISLAND = mazeway.parse(".......\n.......\n.S#....\n.......\n....G..\n.......\n.......\n")


def test_places_go_by_the_steps_of_the_search_with_ties():
    lanes = race.lanes_of(mazeway.compare(FORK, algorithms="dfs,bfs,astar,greedy"))
    assert [lane.place for lane in lanes] == ["4th", "3rd", "tied 1st", "tied 1st"]
    assert lanes[0].steps == lanes[0].route.explored + 5


def test_one_that_gave_up_has_no_place_and_is_not_said_to_have_no_route():
    comparison = mazeway.compare(ISLAND, algorithms=["wall-follower", "bfs"])
    assert [lane.place for lane in race.lanes_of(comparison)] == ["gave up", "1st"]
    assert "gave up" in repr(comparison).splitlines()[1]


def test_the_usual_four_race_unless_others_are_named():
    assert mazeway.compare(FORK).racers == ("bfs", "dfs", "greedy", "astar")
    assert mazeway.compare(FORK, algorithms=["A*, BFS", "bfs"]).racers == ("astar", "bfs")
    with pytest.raises(mazeway.MazeError, match="nothing to race: jps needs"):
        race.lanes_of(mazeway.compare(FORK, algorithms="jps"))


@pytest.mark.parametrize(("side", "width", "height"), [(9, 80, 24), (61, 80, 24), (21, 200, 50)])
def test_a_race_fits_the_terminal(side, width, height):
    console = Console(file=io.StringIO(), width=width, height=height, force_terminal=True)
    with console.capture() as captured:
        watch.play_race(mazeway.compare(mazeway.generate(side, side, seed=1)), 0, console)
    text = re.sub(r"\x1b\[[0-9;]*m", "", captured.get())
    assert len(text.splitlines()) < height
    assert max(map(len, text.splitlines())) <= width
    assert (text.count("search steps"), text.count("S"), text.count("G")) == (4, 4, 4)


def test_in_a_gif_each_route_appears_when_its_search_ends(tmp_path):
    mazeway.save(path := tmp_path / "a.gif", FORK, mazeway.compare(FORK, algorithms="greedy,dfs"))
    with Image.open(path) as gif:
        red = [
            (np.asarray(f.convert("RGB")) == palette.ROUTE).all(axis=2)
            for f in ImageSequence.Iterator(gif)
        ]
    shown = [tuple(half.sum() > 800 for half in np.array_split(each, 2, axis=1)) for each in red]
    assert list(dict.fromkeys(shown)) == [(False, False), (True, False), (True, True)]


def test_a_notebook_shows_the_race_and_the_table(monkeypatch):
    comparison = mazeway.compare(FORK, algorithms="bfs,dfs")
    page = comparison._repr_html_()
    gif = Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]+)"', page)[1])))
    assert gif.n_frames > 10
    assert page.endswith(table := f"<pre>{comparison}</pre>")
    monkeypatch.setattr(notebook, "MAX_RACE_EVENTS", 5)
    assert comparison._repr_html_() == table
