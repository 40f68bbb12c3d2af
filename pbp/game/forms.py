"""How a system describes its sheet and its tags to the pages, which know no game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbp.phrase import Phrase


@dataclass(frozen=True)
class Choice:
    label: Phrase | str
    value: Phrase | str
    """What goes into the configuration or the tag. Empty for "leave it out"."""


@dataclass(frozen=True)
class Field:
    """One key of a sheet or of the campaign's options. Left empty, it is left out of the configuration."""

    path: tuple[str, ...]
    label: Phrase
    kind: Literal["number", "text", "flag", "choice", "list", "rows"] = "number"
    """A `list` is typed with commas. `rows` is a list of tables, each with these `columns`."""
    placeholder: Phrase | str = ""
    """The default, or an example."""
    choices: Sequence[Choice] = ()
    columns: Sequence["Field"] = ()


@dataclass(frozen=True)
class FieldGroup:
    title: Phrase
    fields: Sequence[Field]
    is_orders: bool = False
    """Standing orders, which the set-up asks for along with the players."""


@dataclass(frozen=True)
class Part:
    """One row of buttons in the tag builder. The first choice is the default."""

    label: Phrase
    choices: Sequence[Choice]


@dataclass(frozen=True)
class Recipe:
    """A tag that a player can tap together: the keyword, then each part's chosen value."""

    title: Phrase
    keyword: Phrase
    parts: Sequence[Part] = ()
    odds: Phrase | None = None
    """What replaces the keyword to ask for the same roll's odds."""
