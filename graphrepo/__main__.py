"""The program's entry."""

import atexit
import gc

from graphrepo.cli import main


def start() -> None:
    # Importing pandas makes many objects and no garbage. Searching them takes a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    main(prog_name="graphrepo")


if __name__ == "__main__":
    start()
