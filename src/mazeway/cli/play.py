"""`mazeway play`."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from mazeway.cli.options import load, open_input, with_maze_options
from mazeway.errors import MazeError, needs_extra
from mazeway.formats.options import Options

FirstFile = Annotated[
    str | None, typer.Argument(metavar="[FILE]", help="A maze, map or picture to begin with.")
]
Port = Annotated[
    int, typer.Option(min=0, max=65535, show_default=False, help="By default, any that is free.")
]
Browser = Annotated[bool, typer.Option(help="Open the page, or only print its address.")]


@with_maze_options
def command(
    options: Options, file: FirstFile = None, port: Port = 0, browser: Browser = True
) -> None:
    """Draw mazes and race the algorithms, in a browser."""
    with needs_extra("play", "the playground"):
        from mazeway.playground.server import listen, server_for
    from mazeway.playground.actions import Actions, Given
    from mazeway.playground.mazes import check_shape

    actions = Actions()
    if file is not None:
        opened = open_input(file)
        maze = load(opened, options)
        check_shape(*maze.shape)
        actions = Actions(Given(opened, options, maze))
    elif options != Options():
        raise MazeError("the options for a maze need a FILE.")
    server = server_for(actions)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = "http://{}:{}/".format(*listener.getsockname())
        print(f"The playground is at {address} (Ctrl-C stops it).", flush=True)
        if browser:
            # A browser in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
