"""Reading a post's source, and adding a block to it."""

import re
from collections.abc import Callable

from . import bbcode, html, markdown
from .model import GAP, Markup, Readable
from .words import Words

_QUOTED_LINES = re.compile(r"^[ \t]*+>.*+(?>(?:\n[ \t]*+>.*+)*)", re.MULTILINE)


def _scan_plain(source: str) -> Words:
    words = Words()
    words.add(_QUOTED_LINES.sub(GAP, source))
    return words


_SCANNERS: dict[Markup, Callable[[str], Words]] = {
    "bbcode": bbcode.scan,
    "markdown": markdown.scan,
    "html": html.scan,
    "plain": _scan_plain,
}


def _scan(source: str, markup: Markup) -> Words:
    return _SCANNERS[markup](source.replace("\r\n", "\n").replace("\r", "\n"))


def read(source: str, markup: Markup) -> Readable:
    """The author's own words, in time linear in the length of the source."""
    return _scan(source, markup).readable()


def append(source: str, block: str, markup: Markup) -> str:
    """The source unchanged, whatever closes what it left open, a blank line and the block."""
    words = _scan(source, markup)
    if markup == "markdown":
        # A style ends with its paragraph, and the other closers count only at the start of a line.
        closing = "".join(f"\n\n{closer}" for closer in words.closers(styles=False))
    else:
        closing = "".join(words.closers(styles=True))
    return f"{source}{closing}\n\n{block}"
