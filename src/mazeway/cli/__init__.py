"""The `mazeway` command. `app.py` lists the commands; each has a module of its own."""

from mazeway.cli.app import main

__all__ = ["main"]
