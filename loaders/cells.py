"""How text stands in a cell of a user's table, and of an exported one.

A user's cell is trimmed. An export writes `&#9;` for a character that trimming, splitting or a spreadsheet
would lose, so that every text comes back as it was.
"""

import re
from collections.abc import Callable

import pandas as pd

from graphrepo.schema import SEPARATOR

Decoder = Callable[[pd.Series], pd.Series]

# Web pages leave no-break and zero-width spaces, joined files a byte-order mark, fixed-width exports NULs.
PADDING = " \t\r\n\0\xa0\u2007\u200b\u202f\u3000\ufeff"

# Words that a reader may take for a heading.
_KEYWORD = r"(?i:drug|disease|protein|id|name|index|head|tail|feature|unnamed: \d+)"
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]|&(?=#)|_(?=x[0-9A-Fa-f]{4})|^[\s\u200b\ufeff'#<{]|[\s\u200b\ufeff]\Z"
    rf"|^(?={_KEYWORD}\Z)."
)
_ESCAPE = re.compile(r"&#(\d{1,5});")


def trimmed(cells: pd.Series) -> pd.Series:
    return cells.str.strip(PADDING)


def decoder(as_written: bool) -> Decoder:
    return pd.Series.copy if as_written else trimmed


def escaped(texts: pd.Series) -> pd.Series:
    return pd.Series(map(_escape, texts.tolist()), texts.index, dtype="str")


def escaped_lists(lists: pd.Series) -> pd.Series:
    cells = [
        "|".join(_escape(item).replace("|", "&#124;") for item in items.split(SEPARATOR))
        for items in lists.tolist()
    ]
    return pd.Series(cells, lists.index, dtype="str")


def _escape(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", text)


def unescaped(cells: pd.Series) -> pd.Series:
    """Also takes off the apostrophe that keeps a spreadsheet from running a cell."""
    cells = trimmed(cells).str.removeprefix("'")
    marked = cells.str.contains("&#", regex=False).to_numpy()
    if marked.any():
        cells[marked] = [_ESCAPE.sub(_character, cell) for cell in cells[marked]]
    return cells


def _character(found: re.Match[str]) -> str:
    return found[0] if 0xD800 <= int(found[1]) <= 0xDFFF else chr(int(found[1]))


def as_lists(cells: pd.Series) -> pd.Series:
    """From items between bars to the lists of a Source."""
    return cells.str.replace(r"\s*\|\s*", SEPARATOR, regex=True)
