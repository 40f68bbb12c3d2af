"""Dice notation: parse an expression once, then roll it on any source of faces.

`pbp.dice.odds` is left out on purpose: icepool takes far longer to import than a roll takes.
"""

from .expression import Expression, parse
from .faces import Faces, ScriptedFaces, ScriptError, SeededFaces, SystemFaces
from .notation import looks_like_dice
from .result import Result

__all__ = [
    "Expression",
    "Faces",
    "Result",
    "ScriptError",
    "ScriptedFaces",
    "SeededFaces",
    "SystemFaces",
    "looks_like_dice",
    "parse",
]
