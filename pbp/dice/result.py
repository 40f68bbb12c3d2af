"""What one roll of an expression came to."""

from .render import SPACED, render
from .tree import Node


class Die:
    """One die of a group with modifiers, and what became of it."""

    __slots__ = ("dropped", "exploded", "face", "rerolled", "success", "value")

    def __init__(self, face: int) -> None:
        self.face = self.value = face
        self.rerolled: tuple[int, ...] = ()
        self.dropped = self.exploded = self.success = False

    def __str__(self) -> str:
        text = "".join([f"{face}→" for face in self.rerolled]) if self.rerolled else ""
        text += f"{self.face}!" if self.exploded else str(self.face)
        if self.value != self.face:
            text += f"{'↑' if self.value > self.face else '↓'}{self.value}"
        return text + ("✗" if self.dropped else "✓" if self.success else "")


Group = list[int] | list[Die]


class Result:
    """A `total`, and the `faces` behind it in the order rolled, dropped and rerolled ones too."""

    __slots__ = ("_groups", "_tree", "faces", "total")

    def __init__(self, total: int, faces: list[int], tree: Node, groups: list[Group]) -> None:
        self.total = total
        self.faces = faces
        self._tree = tree
        self._groups = groups

    @property
    def shown(self) -> str:
        """The arithmetic with every face in the place of its dice, such as `(3, 4) − 1`."""
        groups = iter(self._groups)
        return render(self._tree, lambda _: f"({', '.join(map(str, next(groups))) or 0})".replace("-", "−"), SPACED)

    def __repr__(self) -> str:
        return f"<Result {self.shown} = {self.total}>"
