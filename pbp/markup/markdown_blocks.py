"""Markdown's blocks: which lines are quotes and code, and what is left of the others without their markers."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from .model import GAP

BLOCK_END = "\x01"
"""Follows each paragraph, since no emphasis, link or code span reaches beyond one."""

END_OF_QUOTE = "\u2060\u2060"
"""An invisible line that ends a `>>>` quote. Only Discord runs one to the end, and nobody edits others' posts there."""

_MAX_STEPS = 12_000
_MAX_LEVEL = 40

_SECTION_END = re.compile(r"\[/(?:quote|details|spoiler)\]|</blockquote>", re.IGNORECASE)


class Blocks(NamedTuple):
    text: str
    closer: str = ""
    """Ends the fence or the `>>>` quote that the source stops in."""


class _TooInvolved(Exception):
    pass


def _watch(state: StateBlock, line: int, _end: int, is_probe: bool) -> bool:
    """A rule that runs before all others: it meters the work, and lets Discourse's closing tags end a lazy quote."""
    state.env["steps"] += 1
    if state.env["steps"] > _MAX_STEPS or state.level > _MAX_LEVEL:
        raise _TooInvolved
    return is_probe and _SECTION_END.match(state.src, state.bMarks[line] + state.tShift[line]) is not None


# Without "reference", "[roll 1d20]: attack" stays text. The inline rules are ours: see `markdown.py`.
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": _MAX_LEVEL + 10})
_PARSER.disable(["reference", "lheading", "inline", "text_join"])
_PARSER.block.ruler.before("table", "watch", _watch, {"alt": ["paragraph", "blockquote"]})


def blocks(source: str) -> Blocks:
    source = source.replace(BLOCK_END, " ")
    steps = source.count("\n") + source.count(">")
    if steps < _MAX_STEPS:
        try:
            # The extra paragraph shows whether a fence is still open at the end.
            return _from_tokens(_PARSER.parse(source + "\n\n.", {"steps": steps}), source.split("\n"))
        except _TooInvolved:
            pass
    return _flat(source)


def _from_tokens(tokens: list[Token], lines: list[str]) -> Blocks:
    kept: list[str | None] = [""] * len(lines)
    closer = ""
    reached = 0
    for token in tokens:
        if not token.map or not reached <= token.map[0] < len(lines):
            continue
        first, last = token.map
        if token.type == "inline":
            text = token.content + BLOCK_END
        elif token.type in ("blockquote_open", "fence", "code_block"):
            text = GAP + BLOCK_END
        else:
            continue
        if token.type == "fence" and last > len(lines) + 1:
            closer = token.markup
        elif token.type == "blockquote_open" and _quotes_the_rest(lines[first:last]):
            try:
                last = lines.index(END_OF_QUOTE, first) + 1
            except ValueError:
                last, closer = len(lines), f"{_open_fence(tokens, len(lines))}\n\n{END_OF_QUOTE}".lstrip()
        reached = min(last, len(lines))
        kept[first:reached] = [text, *[None] * (reached - first - 1)]
    return Blocks("\n".join(line for line in kept if line is not None), closer)


def _open_fence(tokens: list[Token], length: int) -> str:
    last = tokens[-1]
    return last.markup if last.type == "fence" and last.map and last.map[1] > length + 1 else ""


def _quotes_the_rest(quote: list[str]) -> bool:
    """Tells Discord's `>>>` from a thrice nested quote, whose other lines are marked too."""
    return quote[0].startswith(">>> ") and not any(line.startswith(">") for line in quote[1:])


_FLAT = re.compile(
    r"^(?=[ \t>`~])(?: {0,3}(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:\n {0,3}(?P=fence)[`~]*+ *+$|(?P<open_fence>\Z))"
    rf"|>>> (?!.*\n>)(?s:.*?)(?:\n{END_OF_QUOTE}$|(?P<open_quote>\Z))"
    r"| *+>.*+(?>(?:\n(?! *+$| {0,3}(?:```|~~~|\[/quote\])).*+)*)"
    r"|(?:(?<=\n\n)|\A)(?: {4}|\t).*+(?>(?:\n(?: {4}|\t).*+)*))",
    re.MULTILINE,
)


def _flat(source: str) -> Blocks:
    """Quotes and code outside lists, for a post of many thousand lines, on which markdown-it would take minutes."""
    closer = ""

    def gap(found: re.Match[str]) -> str:
        nonlocal closer
        if found["open_fence"] is not None:
            closer = found["fence"]
        elif found["open_quote"] is not None:
            closer = END_OF_QUOTE
        return GAP + BLOCK_END

    text = _FLAT.sub(gap, source)
    return Blocks(text.replace("\n\n", f"{BLOCK_END}\n\n"), closer)
