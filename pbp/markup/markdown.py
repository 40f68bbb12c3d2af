"""Reading the inside of Markdown's paragraphs.

CommonMark would turn `[roll 2*1d6+3*2]` into `[roll 21d6+32]`, another valid roll, so these rules are our own.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate

from . import bbcode
from .markdown_blocks import BLOCK_END, blocks
from .model import GAP
from .words import Role, Words

_HTML_ROLES: dict[str, Role] = {
    **dict.fromkeys(("b", "i", "u", "s", "em", "strong", "del", "ins", "mark", "small", "big", "sub", "sup"), "style"),
    **dict.fromkeys(("kbd", "span", "div", "font", "a", "summary"), "style"),
    **dict.fromkeys(("blockquote", "code", "pre"), "skipped"),
    "details": "spoiler",
}
_HTML_VOID = {"br": "\n", "img": GAP}

# No part of a link may hold an unmatched "[", so a failed attempt ends where the next one starts.
_LABEL = r"(?>(?:[^\[\]\\\x01]++|\\[^\x01]|\[[^\[\]\x01]*+\])*)"
_TARGET = (
    r"\( *+(?:<[^<>\n\x01]*+>|(?>(?:[^\s()\[\x01]++|\([^\s()\[\x01]*+\))*))"
    r"""(?: ++(?:"[^"\n\x01]*+"|'[^'\n\x01]*+'))? *+\)"""
)
# Every alternative starts with a literal character, which lets `re` skip through prose.
_TOKEN = re.compile(
    r"\\[!-/:-@\[-`{-~\n]|``*+|\*\**+|__*+|~~++|\|\|++"
    rf"|\[(?P<label>{_LABEL})\]{_TARGET}"
    rf"|{bbcode.TAG}"
    rf"|<(?P<html_slash>/?)(?P<html>(?ai:{'|'.join((*_HTML_ROLES, *_HTML_VOID))}))(?: [^<>\n\x01]*+|/)?>"
)
_TICKS = re.compile(r"`+")
_BRACKETS = re.compile(r"[\[\]]")
_DEPTH_CHANGE = {"[": 1, "]": -1}
_ITALIC_WORDS = re.compile(r"(?<=[ \[])\*([^\W\d_]{2}[^\W\d_]*+(?: [^\W\d_]++){0,5})\*(?=[ ,\]])")


def scan(source: str) -> Words:
    text, closer = blocks(source)
    words = _Reader(text).words
    if closer:
        words.interrupted.insert(0, closer)
    if text.rfind("<!--") > text.rfind("-->"):
        words.interrupted.append("-->")  # Discourse would hide all that follows; FlaskBB shows both marks.
    return words


class _Reader:
    """Each handler takes a token and says where reading goes on. A marker is kept as text until its pair turns up."""

    def __init__(self, text: str) -> None:
        self.words = Words()
        self._text = text
        self._block_end = -1
        self._bracket_depth = self._brackets_counted = 0
        self._waiting: defaultdict[str, list[int]] = defaultdict(list)
        """For each marker of emphasis, the pieces that hold an opening one."""
        self._tick_runs: defaultdict[int, list[int]] = defaultdict(list)
        for run in _TICKS.finditer(text):
            self._tick_runs[len(run[0])].append(run.start())
        self._read(0, len(text))

    def _read(self, at: int, stop: int) -> int:
        text, add = self._text, self.words.add
        while at < stop and (token := _TOKEN.search(text, at, stop)):
            start = token.start()
            if at < start:
                add(text[at:start].replace(BLOCK_END, ""))
            if start > self._block_end:
                self._enter_block(start)
            at = _HANDLERS[text[start]](self, token)
        add(text[at:stop].replace(BLOCK_END, ""))
        return at

    def _enter_block(self, at: int) -> None:
        end = self._text.find(BLOCK_END, at)
        self._block_end = end if end >= 0 else len(self._text)
        self._bracket_depth, self._brackets_counted = 0, self._text.rfind(BLOCK_END, 0, at) + 1
        self._waiting.clear()

    def _is_in_brackets(self, at: int) -> bool:
        """Escaped brackets count too, since rich-text editors escape those of a tag."""
        if brackets := _BRACKETS.findall(self._text, self._brackets_counted, at):
            depths = list(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets), initial=self._bracket_depth))
            self._bracket_depth = depths[-1] - min(0, *depths)
        self._brackets_counted = at
        return self._bracket_depth > 0

    def _escape(self, token: re.Match[str]) -> int:
        self.words.add(token[0][1])
        return token.end()

    def _code(self, token: re.Match[str]) -> int:
        runs = self._tick_runs[len(token[0])]
        following = bisect_left(runs, token.end())
        if following < len(runs) and runs[following] < self._block_end:
            self.words.add(GAP)
            return runs[following] + len(token[0])
        self.words.add(token[0])
        return token.end()

    def _bracket(self, token: re.Match[str]) -> int:
        if token["name"]:
            return bbcode.take(token, self.words)
        start, pieces = token.start(), self.words.pieces
        if self.words.skipping:
            return token.end()
        if self._text.endswith("!", 0, start) and not self._text.endswith("\\!", 0, start):
            pieces[-1] = pieces[-1][:-1] + GAP
            return token.end()
        # Code that starts in the label and ends beyond it outranks the link.
        reached = self._read(*token.span("label"))
        return reached if reached > token.end("label") else token.end()

    def _html(self, token: re.Match[str]) -> int:
        name = token["html"].lower()
        if name in _HTML_VOID:
            self.words.add(_HTML_VOID[name])
        elif token["html_slash"]:
            self.words.close(f"</{name}>")
        else:
            if _HTML_ROLES[name] == "skipped":
                self.words.add(GAP)
            self.words.open(f"</{name}>", _HTML_ROLES[name])
        return token.end()

    def _emphasis(self, token: re.Match[str]) -> int:
        marker, (start, end) = token[0], token.span()
        if self.words.skipping:
            return end
        before, after = self._text[start - 1 : start] or " ", self._text[end : end + 1] or " "
        opens, closes = not after.isspace(), not before.isspace()
        if marker == "||":
            opens = closes = True
        elif marker[0] == "_":
            opens, closes = opens and not before.isalnum(), closes and not after.isalnum()
        # Without its marker, the "2**3" of a tag would be the number 23.
        if (marker == "*" or (before.isdigit() and after.isdigit())) and self._is_in_brackets(start):
            if italic := _ITALIC_WORDS.match(self._text, start):
                self.words.add(italic[1])
                return italic.end()
            opens = closes = False
        waiting = self._waiting[marker]
        if closes and waiting:
            self.words.pieces[waiting.pop()] = ""
            return end
        if opens:
            waiting.append(len(self.words.pieces))
        self.words.add(marker)
        return end


_HANDLERS = {
    "\\": _Reader._escape,
    "`": _Reader._code,
    "[": _Reader._bracket,
    "<": _Reader._html,
    **dict.fromkeys("*_~|", _Reader._emphasis),
}
