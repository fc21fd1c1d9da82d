"""Errors that a user can act on. The command line prints their message without a traceback."""


class GraphRepoError(Exception):
    """The message gives the cause and the remedy."""


class InputError(GraphRepoError):
    """A file, name or option is wrong in a way its owner can fix."""


class ModelError(GraphRepoError):
    """A model cannot work on this graph: an input is missing, or the graph is too small or too large."""


class StoreError(GraphRepoError):
    """The database cannot be reached, read or written."""
