"""Faces that the bot did not roll: those a player reports, and those the forum attached to the post."""

from collections.abc import Sequence
from typing import Protocol

from pbp.phrase import Phrase, Refusal, phrase


class Supplied(Protocol):
    def take(self, sides: int) -> int | None:
        """The next face, or None to have the bot roll it."""

    def finish(self, drawn: int) -> list[Phrase]:
        """The marks that tell the table where the faces came from."""


class ReportedFaces:
    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = faces
        self._used = 0

    def take(self, sides: int) -> int:
        if self._used == len(self._faces):
            raise Refusal("game.reported_too_few", count=len(self._faces))
        face = self._faces[self._used]
        if not 1 <= face <= sides:
            raise Refusal("game.reported_impossible", face=face, sides=sides)
        self._used += 1
        return face

    def finish(self, drawn: int) -> list[Phrase]:
        if drawn < len(self._faces):
            raise Refusal("game.reported_too_many", count=len(self._faces), needed=drawn)
        return [phrase("game.reported")]


class ForumFaces:
    """Each of the forum's dice serves once, in its order. A die that the post lacks is rolled by the bot."""

    def __init__(self, dice: Sequence[tuple[int, int]], used: Sequence[int]) -> None:
        self._free = [(index, *die) for index, die in enumerate(dice) if index not in used]
        self.taken: list[int] = []

    def take(self, sides: int) -> int | None:
        for index, die_sides, face in self._free:
            if die_sides == sides and 1 <= face <= sides and index not in self.taken:
                self.taken.append(index)
                return face
        return None

    def finish(self, drawn: int) -> list[Phrase]:
        return [phrase("game.forum_dice", taken=len(self.taken), drawn=drawn)] if self.taken else []
