"""What every reader collects: the author's words, and the sections that are open around them."""

from collections import defaultdict
from itertools import accumulate
from typing import Literal

from .model import Readable

Role = Literal["style", "spoiler", "skipped", "hidden"]


class Words:
    """A section is known by the text that closes it, such as `[/quote]`. Sections need not nest properly."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.skipping = 0
        self.interrupted: list[str] = []
        """What must come before any section can be closed: the end of a fence, of code, of a comment."""
        self._hiding = 0
        self._hidden_edges: list[int] = []
        self._open: defaultdict[str, list[tuple[int, Role]]] = defaultdict(list)
        self._opened = 0

    def add(self, text: str) -> None:
        if text and not self.skipping:
            self.pieces.append(text)

    def open(self, closer: str, role: Role) -> None:
        self._opened += 1
        self._open[closer].append((self._opened, role))
        if role == "skipped":
            self.skipping += 1
        elif role == "hidden":
            if not self._hiding:
                self._hidden_edges.append(len(self.pieces))
            self._hiding += 1

    def close(self, closer: str) -> None:
        if not (sections := self._open.get(closer)):
            return
        _, role = sections.pop()
        if role == "skipped":
            self.skipping -= 1
        elif role == "hidden":
            self._hiding -= 1
            if not self._hiding:
                self._hidden_edges.append(len(self.pieces))

    def closers(self, *, styles: bool) -> list[str]:
        """What closes the sections still open, innermost first."""
        sections = [
            (order, closer)
            for closer, opened in self._open.items()
            for order, role in opened
            if styles or role != "style"
        ]
        return self.interrupted + [closer for _, closer in sorted(sections, reverse=True)]

    def readable(self) -> Readable:
        text = "".join(self.pieces)
        if not self._hidden_edges:
            return Readable(text)
        offsets = [0, *accumulate(map(len, self.pieces))]
        edges = [offsets[piece] for piece in self._hidden_edges] + [len(text)] * (len(self._hidden_edges) % 2)
        ranges = zip(edges[::2], edges[1::2], strict=True)
        return Readable(text, tuple((start, end) for start, end in ranges if start < end))
