"""`mazeway play`."""

import threading
import webbrowser
from contextlib import suppress

import click

from mazeway.cli.loading import load
from mazeway.cli.options import option
from mazeway.cli.paths import open_input
from mazeway.cli.shared_options import maze_command
from mazeway.errors import MazeError, needs_extra
from mazeway.files import Options

PORT = click.IntRange(0, 65535)


@maze_command(
    click.Argument(["file"], required=False),
    option("--port", "N", "The port to serve on. By default 6293, or the next that is free.", PORT),
    click.Option(
        ["--browser/--no-browser"],
        default=True,
        help="Open the page in a browser, or only print its address.",
    ),
)
def command(file: str | None, port: int | None, browser: bool, options: Options) -> None:
    """Draw mazes and race the algorithms, in a browser."""
    with needs_extra("play", "the playground"):
        from mazeway.playground.server import Access, listen, server_for
    from mazeway.playground.actions import Actions
    from mazeway.playground.mazes import check_grid, check_shape
    from mazeway.playground.opening import StartupFile
    from mazeway.show.original import picture_of

    actions = Actions()
    if file is not None:
        opened = open_input(file)
        maze = load(opened, options)
        check_grid(maze)
        if not picture_of(maze):  # a picture is scaled down to fit
            check_shape(*maze.shape)
        actions = Actions(StartupFile(opened, options, maze))
    elif options != Options():
        raise MazeError("the options for a maze need a FILE.")
    server = server_for(actions, access := Access.new())
    with listen(port) as listener, suppress(KeyboardInterrupt):
        address = "http://{}:{}/".format(*listener.getsockname())
        print(f"The playground is at {address}#token={access.token} (Ctrl-C stops it).", flush=True)
        if browser:
            # A browser in the terminal does not return until it is closed.
            link = address + access.ticket
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run([listener])
