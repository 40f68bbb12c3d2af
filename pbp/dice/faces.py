"""Where the faces of dice come from."""

from collections.abc import Iterable
from random import Random, SystemRandom
from typing import Protocol


class Faces(Protocol):
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""


class SystemFaces:
    """The operating system's randomness, which nobody can predict from earlier rolls."""

    def __init__(self) -> None:
        self._random = SystemRandom()

    def roll(self, sides: int) -> int:
        return self._random.randrange(sides) + 1


class SeededFaces:
    """The same faces for the same seed."""

    def __init__(self, seed: int | str | bytes) -> None:
        self._random = Random(seed)

    def roll(self, sides: int) -> int:
        return self._random.randrange(sides) + 1


class ScriptError(Exception):
    """A script of faces does not fit the dice that were rolled."""


class ScriptedFaces:
    """Faces given in advance, handed out in order."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = list(faces)
        self._used = 0

    @property
    def left(self) -> int:
        return len(self._faces) - self._used

    def roll(self, sides: int) -> int:
        if not self.left:
            raise ScriptError(f"too few scripted dice: {self._used} given, and a d{sides} is still to be rolled")
        face = self._faces[self._used]
        if type(face) is not int or not 1 <= face <= sides:
            raise ScriptError(f"scripted die {self._used + 1} is {face!r}, but a d{sides} has no such face")
        self._used += 1
        return face
