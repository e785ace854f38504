"""The command line. `commands.py` lists the commands."""

from .commands import main

__all__ = ["main"]
