"""The actions that the page can request. Each takes a packet and returns one."""

from collections.abc import Callable
from dataclasses import dataclass

from mazeway.errors import naming, number
from mazeway.formats.table import FORMATS
from mazeway.generators import KINDS, generate
from mazeway.model.grid.kinds import KINDS as GRIDS
from mazeway.playground.downloads import download, offers_for
from mazeway.playground.mazes import check_shape, from_page, to_page
from mazeway.playground.opening import MAX_UPLOAD, StartupFile, read_packet, with_original
from mazeway.playground.packet import Packet
from mazeway.playground.searches import search_packet
from mazeway.playground.wording import READING
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.show import palette

_COLOURS = ("WALL", "FLOOR", "ROUTE", "START", "GOAL", "EXPLORED", "FRONTIER", "COSTLY", "JUMP")


@dataclass(frozen=True)
class Actions:
    """The server's actions. `given` is the file that was named on the command line, if any."""

    given: StartupFile | None = None

    def by_name(self) -> dict[str, Callable[[Packet], Packet]]:
        """Return every action."""
        actions = self.setup, self.generate, self.read, self.search, self.offers, self.save
        return {action.__name__: action for action in actions}

    def setup(self, request: Packet) -> Packet:
        """Return the tables and the colours that the page is built from."""
        facts = {
            "algorithms": {name: [row.finds, row.summary] for name, row in ALGORITHMS.items()},
            "kinds": {name: kind.summary for name, kind in KINDS.items()},
            "hexagons": {name: grid.hexagons for name, grid in GRIDS.items() if grid.hexagons},
            "reads": [row.name for row in FORMATS if row.recognises],
            "reading": READING,
            "colours": {name.lower(): getattr(palette, name) for name in _COLOURS},
            "maxUpload": MAX_UPLOAD,
            "given": self.given and self.given.origin,
        }
        return Packet(facts, {})

    def generate(self, request: Packet) -> Packet:
        """Generate a maze."""
        rows, cols, kind, loops = (request.facts[key] for key in ("rows", "cols", "kind", "loops"))
        check_shape(rows, cols)
        return to_page(generate(rows, cols, kind, request.facts.get("seed"), loops=loops), kind)

    def read(self, request: Packet) -> Packet:
        """Read a maze from an upload, or from the command line's file."""
        with naming(str(request.facts["origin"]["name"])):
            return read_packet(request, self.given)

    def search(self, request: Packet) -> Packet:
        """Search the page's maze."""
        algorithm, corridor = request.facts["algorithm"], request.facts.get("corridor", 1)
        return search_packet(from_page(request), algorithm, number("corridor", corridor))

    def offers(self, request: Packet) -> Packet:
        """List the files that the page's maze or its route can be saved as."""
        maze = with_original(from_page(request), request, self.given)
        has_route, has_picture = (bool(request.facts.get(key)) for key in ("algorithm", "picture"))
        offers = offers_for(maze, has_route, has_picture)
        return Packet({"offers": [offer._asdict() for offer in offers]}, {})

    def save(self, request: Packet) -> Packet:
        """Write the page's maze, with the route of `algorithm` if one is named."""
        maze = with_original(from_page(request), request, self.given)
        content = download(maze, request.facts["suffix"], request.facts.get("algorithm"))
        return Packet({}, {"file": content})
