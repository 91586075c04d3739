import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pytest
from PIL import Image

import mazeway
from mazeway.cli import main
from mazeway.playground import opening, searches, server
from mazeway.playground.downloads import SUFFIXES, download, offers_for
from mazeway.playground.mazes import from_page, to_page
from mazeway.playground.packet import Packet, pack, unpack
from mazeway.playground.wording import RULES
from tests.oracle import scipy_cost
from tests.playground.driving import ACCESS, serving

EXAMPLES = Path(__file__).parents[2] / "examples"
MAZE = mazeway.generate(21, 31, seed=5, loops=0.5)


def client_of(address, token=ACCESS.token):
    headers = {"Origin": address, "Token": token}
    return httpx.Client(base_url=address, headers=headers, trust_env=False)


@pytest.fixture(scope="module")
def client(address):
    with client_of(address) as client:
        yield client


def ask(client, action, facts, **arrays):
    return client.post(f"/api/{action}", content=pack(Packet(facts, arrays)), timeout=60)


def upload(client, name, content, **options):
    origin = {"name": name, "options": options}
    return ask(client, "read", {"origin": origin}, file=np.frombuffer(content, np.uint8))


def about(client, action, maze, **more):
    facts, arrays = to_page(maze, "maze")
    return ask(client, action, facts | more, **arrays)


def test_another_host_or_origin_is_refused(client, address):
    assert ask(client, "setup", {}).status_code == 200
    assert client.get("/", headers={"Host": "example.com"}).status_code == 400
    for origin in "http://example.com", "null", "http://127.0.0.1:1", f"{address}.example.com":
        assert client.post("/api/setup", headers={"Origin": origin}).status_code == 403
    assert httpx.post(f"{address}/api/setup", trust_env=False).status_code == 403


def test_the_command_s_file_is_shown_only_with_the_token():
    with serving(EXAMPLES / "office.yaml") as address:
        with client_of(address) as own:
            origin = unpack(ask(own, "setup", {}).content).facts["given"]
            assert ask(own, "read", {"origin": origin}).status_code == 200
            places = [own.get(f"/{ACCESS.ticket}").headers["Location"] for _ in range(2)]
            assert places == [f"/#token={ACCESS.token}", "/"]
        for token in "", ACCESS.token[:-1], ACCESS.ticket:
            with client_of(address, token) as other:
                assert unpack(ask(other, "setup", {}).content).facts["given"] is None
                assert ask(other, "read", {"origin": origin}).status_code == 422


def test_only_the_page_s_own_files_are_served(client):
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    for path in "/server.py", "/%2e%2e/server.py", "/page/main.js":
        assert client.get(path).status_code == 404


def test_an_upload_cannot_name_a_file(client):
    text = (EXAMPLES / "office.yaml").read_text("utf-8")
    named = text.replace("office.png", str(EXAMPLES / "office.png"))
    assert named != text
    assert upload(client, str(EXAMPLES / "office.yaml"), text.encode()).status_code == 422
    assert upload(client, "office.yaml", named.encode()).status_code == 422
    assert "empty" in upload(client, str(EXAMPLES / "maze.txt"), b"").text
    assert "one of" in about(client, "save", MAZE, suffix="/../a.png").text


def test_an_upload_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setitem(server._BODY_BYTES, "read", 0)
    with serving() as address, httpx.Client(base_url=address, trust_env=False) as client:
        client.headers["Origin"] = address
        assert upload(client, "big.txt", b"." * (1 << 20)).status_code == 413


def test_a_maze_past_the_limit_is_refused(client):
    asked = {"rows": 6000, "cols": 6000, "kind": "prim", "loops": 0}
    assert "past the playground's limit" in ask(client, "generate", asked).text
    assert (
        upload(client, "long.txt", b"S" + b"." * 20000 + b"G")
        .json()["message"]
        .startswith("long.txt: 1 x")
    )


@pytest.mark.parametrize("body", [b"", b"\xff" * 9, b"\2\0\0\0{}", pack(Packet({"rows": 2}, {}))])
def test_a_garbled_request_gets_a_message(client, body):
    response = client.post("/api/search", content=body)
    assert (response.status_code, response.json()["message"][:30]) == (
        400,
        "the request was not understood",
    )


@pytest.mark.parametrize(
    "maze",
    [
        MAZE.replace(goal=[(19, 1), (1, 29)], moves=8, diagonal=1.5, cut_corners="one"),
        mazeway.Maze(costs=[[0.1, np.nan, 3], [1e-9, 2, 1]], spacing=(2, 3), charge="mean"),
        mazeway.Maze(False, costs=[[0, 300, 1], [0, 0, 0]]),
    ],
)
def test_a_maze_costs_the_same_after_its_trip_to_the_page(client, maze):
    maze = maze if maze.start else maze.replace(start=(0, 0), goal=(0, 2))
    facts = unpack(about(client, "search", maze, algorithm="auto").content).facts
    assert facts["cost"] == pytest.approx(scipy_cost(maze, maze.start, maze.goal), rel=1e-12)


@pytest.mark.parametrize("suffix", sorted(set(SUFFIXES) - {".geojson"}))
def test_every_format_is_downloaded_as_save_writes_it(client, tmp_path, suffix):
    maze = mazeway.generate(7, 9, seed=1)
    algorithm = None if suffix == ".map" else "bfs"
    route = algorithm and mazeway.solve(maze, algorithm=algorithm, trace=True)
    mazeway.save(path := tmp_path / f"a{suffix}", maze, route)
    saved = unpack(about(client, "save", maze, suffix=suffix, algorithm=algorithm).content)
    assert saved.arrays["file"].tobytes() == path.read_bytes()


def test_a_long_search_is_sent_as_frames_that_end_where_it_does(monkeypatch):
    def last_frame(facts, arrays):
        grid = np.zeros(facts["shape"], np.uint8)
        grid.put(arrays["cells"], arrays["states"])
        return grid

    exact = searches.search_packet(MAZE, "dfs")
    monkeypatch.setattr(searches, "EXACT_EVENTS", 10)
    monkeypatch.setattr(searches, "FRAMES", 7)
    coarse = searches.search_packet(MAZE, "dfs")
    assert len(coarse.arrays["stops"]) == 7
    assert (last_frame(*coarse) == last_frame(*exact)).all()
    monkeypatch.setattr(searches, "COARSE_SIDE", 10)
    assert last_frame(*searches.search_packet(MAZE, "dfs")).shape == (7, 10)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_serves_its_file_on_loopback_until_ctrl_c():
    command = [sys.executable, "-m", "mazeway", "play", EXAMPLES / "maze.txt", "--no-browser"]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        try:
            line = process.stdout.readline()
            address, token = re.search(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)", line).groups()
            with client_of(address, token) as own:
                origin = unpack(ask(own, "setup", {}).content).facts["given"]
                shown = from_page(unpack(ask(own, "read", {"origin": origin}).content))
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0
    assert (shown.walls == mazeway.read(EXAMPLES / "maze.txt").walls).all()


def test_the_command_says_what_stops_it(address, capsys, monkeypatch):
    assert main(["play", "--no-browser", "--port", address.rpartition(":")[2]]) == 2
    assert "cannot be used" in capsys.readouterr().err
    monkeypatch.delitem(sys.modules, "mazeway.playground.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["play"]) == 2
    assert "[play] extra" in capsys.readouterr().err


def test_an_error_comes_as_fields_in_the_page_s_terms(client):
    error = upload(client, "a.csv", b"S,0,G", costs=True).json()
    assert "wall=" not in error["message"] and "Walls are" not in error["message"]
    assert error["labels"] == ["Walls are 0", "Walls are none"]
    assert (error["options"], error["choices"]) == (["wall"], [{"wall": "0"}, {"wall": "none"}])
    page = client.get("/").text
    assert all(f">{label}" in page for label in RULES.values())


@pytest.mark.parametrize("dtype", [bool, "i1", "u2", "i8", "f2", "f4", np.longdouble])
def test_costs_of_any_type_reach_the_page(dtype):
    costs = np.array([[1, -1, 100]]).astype(dtype)
    sent = unpack(pack(to_page(mazeway.Maze([[0, 1, 0]], costs=costs), "maze")))
    assert sent.arrays["costs"].tolist() in ([1, under, costs[0, 2]] for under in costs[0, ::2])


GRIDS = [
    {"moves": "hex-even-q"},
    {"moves": 8, "cut_corners": "one", "allow": lambda a, b: (b[0] >= a[0]) | (a[1] > 4)},
    {"moves": {(0, 2): 1.5, (2, 0): 1}},
    {"moves": 16, "wrap": (True, False), "turn": 2},
    {"links": [([(1, 1), (5, 7)], [(5, 5), (1, 1)], [2, 0], [True, False], 3)]},
]


@pytest.mark.parametrize("grid", GRIDS)
def test_any_flat_grid_is_the_same_after_its_trip_to_the_page(grid):
    maze = mazeway.generate(7, 9, seed=1).replace(**grid)
    again = from_page(unpack(pack(to_page(maze, "maze"))))
    for toward in False, True:
        fields = (mazeway.distances(each, None, toward=toward).distance for each in (maze, again))
        np.testing.assert_array_equal(*fields)


@pytest.mark.parametrize(
    ("maze", "name"),
    [
        (MAZE.replace(allow=lambda a, b: b[0] >= a[0], moves=16), "forbidden steps"),
        (MAZE.replace(step_cost=lambda a, b, cost: 2 * cost), "step_cost"),
        (MAZE.replace(links=[([(1, 1)] * 5001, (3, 3))]), "more than 5,000 portals"),
    ],
)
def test_a_grid_that_the_page_cannot_show_is_refused_by_name(maze, name):
    with pytest.raises(mazeway.MazeError, match=name):
        to_page(maze, "maze")


@pytest.mark.parametrize("changes", [{}, {"moves": 8}, {"costs": np.eye(7, 9) + 2}, *GRIDS])
def test_every_offer_is_written_and_one_without_a_note_reads_back(tmp_path, changes):
    maze = mazeway.generate(7, 9, seed=1).replace(**changes)
    offers = offers_for(maze, has_route=True)
    assert offers[0][:1] + offers[0][3:] == (".json", True, "", False)
    for offer in (each for each in offers if not each.is_refused):
        path = tmp_path / f"maze{offer.suffix}"
        download(maze, offer.suffix, "auto" if offer.has_route else None).tofile(path)
        if offer.reopens and not offer.note:
            again = mazeway.read(path)
            assert (repr(again), mazeway.solve(again).cost) == (
                repr(maze),
                mazeway.solve(maze).cost,
            )


def test_a_picture_too_fine_to_be_scaled_down_is_refused(client, monkeypatch):
    monkeypatch.setattr(opening, "MAX_CELLS", 5000)
    walls = mazeway.generate(101, 101, seed=1).walls
    Image.fromarray(~walls).save(stream := io.BytesIO(), "PNG")
    assert "too fine to scale down" in upload(client, "fine.png", stream.getvalue()).text


def test_a_map_of_several_files_is_read_again_only_by_its_own_server():
    def answer(address, action, facts, **arrays):
        with client_of(address) as own:
            return ask(own, action, facts, **arrays)

    with serving(EXAMPLES / "office.yaml") as address:
        origin = unpack(answer(address, "setup", {}).content).facts["given"]
        facts, arrays = unpack(answer(address, "read", {"origin": origin}).content)
    with serving(EXAMPLES / "maze.txt") as address:
        assert "start mazeway play with this file" in answer(address, "read", facts).text
        assert answer(address, "save", facts | {"suffix": ".json"}, **arrays).status_code == 200


def test_every_run_takes_the_same_port_unless_it_is_in_use(monkeypatch):
    with server.listen(0) as one, server.listen(0) as other:
        ports = [each.getsockname()[1] for each in (one, other)]
    monkeypatch.setattr(server, "USUAL_PORTS", ports)
    for _ in range(2):
        with server.listen(None) as one, server.listen(None) as other:
            assert [each.getsockname()[1] for each in (one, other)] == ports
