"""Faces that anyone can work out again once their seed is revealed. `docs/checkable-dice.md` is the specification."""

import hashlib
import hmac
from itertools import count

_RANGE = 2**64


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def face(seed: bytes, draw: int, sides: int) -> int:
    # The top of the range does not divide evenly among the faces, so a value there is passed over.
    limit = _RANGE - _RANGE % sides
    values = (int.from_bytes(hmac.digest(seed, b"%d:%d" % (draw, attempt), "sha256")[:8]) for attempt in count())
    return next(value for value in values if value < limit) % sides + 1


class CheckableFaces:
    def __init__(self, seed: bytes, drawn: int = 0) -> None:
        self._seed = seed
        self.drawn = drawn

    def roll(self, sides: int) -> int:
        self.drawn += 1
        return face(self._seed, self.drawn, sides)
