"""Hexagons, seams, portals and turns, in Chromium, against a graph built cell by cell."""

import numpy as np
import pytest

import mazeway
from mazeway.show import palette
from tests.graph_oracle import Graph
from tests.playground.test_server import EXAMPLES


def least(walls, start, goal, moves=4, **rules):
    return Graph(np.asarray(walls, bool), moves, **rules).distances([start])[goal]


def test_hexagons_are_drawn_on(play):
    play.rule("moves", "hex-odd-r")
    (x, y), (next_x, next_y) = play.at(0, 0), play.at(1, 0)
    assert (next_y - y) / (next_x - x) == pytest.approx(3**0.5)
    play.drag((0, 4), (1, 4), (2, 4), (3, 3))
    walls = np.zeros((5, 9))
    walls[[0, 1, 2, 3], [4, 4, 4, 3]] = 1
    assert play.count("cost") == least(walls, (2, 1), (2, 7), "hex-odd-r")
    play.drag((4, 4))
    assert play.text(".verdict") == "No route"
    play.rule("wrap", [True, True])
    walls[4, 4] = 1
    wrapped = least(walls[[0, 1, 2, 3, 4, 4]], (2, 1), (2, 7), "hex-odd-r", wrap=(True, True))
    assert (play.maze("rows"), play.count("cost")) == (6, wrapped)
    play.click("#generate")
    assert play.text(".verdict") == "Shortest"


def test_every_kind_of_hexagon_opens_and_is_hit_where_it_is_shown(play, tmp_path):
    for moves in "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial":
        maze = mazeway.Maze(np.zeros((6, 7)), moves=moves, start=(0, 0), goal=(5, 6))
        mazeway.save(path := tmp_path / "hex.json", maze)
        play.drop("hex.json", path.read_bytes())
        cells = [(0, 0), (1, 0), (0, 1), (5, 6)]
        shown = np.array([play.at(*cell)[::-1] for cell in cells])
        true = maze._lattice.centres(cells)
        assert (shown - shown[0]) / np.hypot(*(shown[1] - shown[0])) == pytest.approx(true)
        play.drag((3, 3))
        play.drag((4, 5))
        walls = mazeway.read(play.download(tmp_path, ".json")).walls
        assert np.argwhere(walls).tolist() == [[3, 3], [4, 5]]
        assert play.count("cost") == least(walls, (0, 0), (5, 6), moves)


def test_any_angle_moves_need_no_change_of_algorithm(play):
    play.drag((1, 4), (3, 4))
    play.rule("moves", "any-angle")
    assert play.count("cost") == pytest.approx(2 * np.hypot(2.5, 1.5) + 1, abs=0.005)
    play.click("#undo")
    assert (play.page.input_value(".pane select"), play.count("cost")) == ("astar", 10)


def test_a_level_s_layer_of_walls_is_chosen_by_a_button(play):
    play.drop("crypt.tmx", (level := EXAMPLES / "crypt.tmx").read_bytes())
    play.click("#choices button:text-is('Wall layer Walls')")
    walls = mazeway.read(level, wall_layers=["Walls"]).walls
    assert list(play.maze("walls")) == walls.ravel().tolist()


def test_a_route_crosses_a_seam_and_not_the_maze(play):
    play.drag((0, 4), (4, 4))
    play.rule("wrap", [False, True])
    assert play.count("steps") == 3
    assert (play.colour(2, 0), play.colour(2, 4)) == (palette.ROUTE, palette.WALL)


def test_portals_are_dragged_or_clicked_out_and_removed(play, tmp_path):
    play.drag((0, 4), (4, 4))
    play.click("[data-tool=portal]")
    play.drag((0, 0), (1, 6), (0, 8))
    assert (play.count("steps"), play.colour(0, 4)) == (7, palette.WALL)
    play.drag((2, 2))
    play.drag((2, 6))
    assert play.count("steps") == 3
    assert mazeway.solve(mazeway.read(play.download(tmp_path, ".json"))).steps == 3
    play.drag((2, 6))
    assert play.count("steps") == 7
    play.click("[data-tool=erase]")
    play.drag((0, 8))
    assert play.text(".verdict") == "No route"
    play.click("#undo")
    assert play.count("steps") == 7


def test_a_portal_is_cancelled_and_needs_empty_cells(play):
    play.click("[data-tool=wall]")
    play.drag((4, 4))
    play.click("[data-tool=portal]")
    play.drag((0, 0), (0, 8))
    links = play.maze("links")
    play.drag((3, 3))
    play.press("Escape")
    play.drag((3, 5))
    play.press("Escape")
    play.page.mouse.move(*play.at(1, 1))
    play.page.mouse.down()
    play.page.mouse.move(*play.at(1, 5))
    play.press("Escape")
    play.page.mouse.move(*play.at(1, 6))
    play.page.mouse.up()
    for taken in (0, 8), (2, 1), (4, 4):
        play.drag((3, 3), (3, 4), taken)
        play.drag(taken)
        assert "needs an empty cell" in play.text(".message")
        play.press("Escape")
    assert (play.maze("links"), play.maze("ends")["start"]) == (links, [[2, 1]])
    play.drag((2, 1), (0, 0))
    assert play.maze("ends")["start"] == [[2, 1]]
    play.click("#undo")
    assert play.maze("links") == []


def test_a_typed_turn_cost_and_the_drag_after_it_both_apply(play):
    play.page.fill("#turn", "2.5")
    play.drag((1, 4), (3, 4))
    assert play.count("cost") == 10 + 2 * 2.5
    play.page.focus("#turn")
    play.press("Control+z")
    assert play.count("steps") == 10


def test_turns_cost_and_a_new_maze_keeps_the_rule(play):
    play.drag((1, 4), (3, 4))
    play.fill("#turn", "2.5")
    assert play.count("cost") == 10 + 2 * 2.5
    play.click("#generate")
    assert play.count("cost") > play.count("steps")


def test_another_grid_is_shown_or_refused_by_name(play, tmp_path):
    def drop(maze):
        mazeway.save(path := tmp_path / "grid.json", maze)
        play.drop("grid.json", path.read_bytes())

    drop(mazeway.Maze(np.zeros((1, 9)), moves={(0, 4): 1.5}, start=(0, 0), goal=(0, 8)))
    assert play.count("cost") == 3
    drop(mazeway.Maze(np.zeros((2, 3, 4)), moves=6))
    assert "cannot show a maze with 3 dimensions" in play.text("#problem")
    assert play.count("cost") == 3


def test_one_way_cells_are_shown_and_heeded(play, tmp_path):
    walls = np.zeros((3, 3), bool)
    walls[1] = False, True, False
    rule = {"allow": lambda a, b: (a[0] > 0) | (b[1] <= a[1])}
    mazeway.save(
        path := tmp_path / "a.json", mazeway.Maze(walls, start=(0, 0), goal=(0, 2), **rule)
    )
    play.drop("a.json", path.read_bytes())
    assert play.count("cost") == least(walls, (0, 0), (0, 2), **rule) == 6
    assert play.colour(0, 1.43) == palette.WALL
    play.drag((1, 1))
    assert (play.count("cost"), play.page.is_enabled("#moves")) == (4, False)
