"""The character sheet, and the campaign's own settings."""

import re
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pbp.game.budget import Policy
from pbp.game.system import Options, Sheet
from pbp.rules.storyteller import gear, manoeuvres, traits
from pbp.schema import BadValue, Name, NameList, Schema, keyed_by, named
from pbp.tags.names import Names, parts
from pbp.tags.text import clean, fold

AVERAGE = 2
HEALTH = ("health", "здоровье")

_WITH_BONUS = re.compile(r"(.+?) ?\+ ?(\d\d?)")
_STRENGTH_PLUS = re.compile(r"(?:strength|str|сила) ?([-+] ?\d\d?)?")
# A sheet is validated each time it is read from the ledger, and its names rarely change.
_weapon_row = lru_cache(maxsize=1024)(gear.WEAPON_NAMES.find)
_built_in_trait = lru_cache(maxsize=1024)(traits.BUILT_IN_NAMES.find)

Rating = Annotated[int, Field(ge=0, le=10)]
Difficulty = Annotated[int, Field(ge=2, le=10)]
Levels = Annotated[int, Field(ge=1, le=99)]


class Carried(Schema):
    """A weapon on a sheet. What it leaves out comes from the row that it names, or that it is `like`."""

    name: Name
    like: Annotated[str, BeforeValidator(partial(named, gear.WEAPON_NAMES))] | None = None
    kind: gear.Kind | None = None
    damage: Annotated[int, Field(ge=-10, le=20)] | None = None
    soak: Difficulty | None = None
    strength: Rating | None = None
    difficulty: Difficulty | None = None
    bashing: bool | None = None
    blunt: bool | None = None
    sweeps: bool | None = None

    @field_validator("damage", mode="before")
    @classmethod
    def _as_the_table_writes_it(cls, damage: Any) -> Any:
        found = _STRENGTH_PLUS.fullmatch(fold(damage)) if isinstance(damage, str) else None
        return int((found[1] or "0").replace(" ", "")) if found else damage

    @model_validator(mode="after")
    def _has_numbers(self) -> Self:
        if not parts(self.name):
            raise BadValue("config.name_without_letters", name=self.name)
        if self.damage is None and not (self.like or self._row):
            raise BadValue("storyteller.no.such_weapon", word=self.name, near=gear.WEAPON_NAMES.suggest(self.name))
        return self

    @property
    def _row(self) -> str | None:
        return _weapon_row(self.name)

    @property
    def weapon(self) -> gear.Weapon:
        row = gear.WEAPONS.get(self.like or self._row or "")
        if row is None:
            row = gear.Weapon(english=self.name, russian=self.name, blunt=bool(self.bashing))
        elif self.like:
            row = row.changed(english=self.name, russian=self.name, aliases=row.spellings)
        return row.changed(**self.model_dump(exclude={"name", "like"}, exclude_none=True))


def _carried(item: Any) -> Any:
    """`"mace"` and `"mace +2"` are short for a table."""
    if not isinstance(item, str):
        return item
    found = _WITH_BONUS.fullmatch(clean(item))
    return {"name": found[1], "damage": int(found[2])} if found else {"name": item}


class StorytellerSheet(Sheet):
    attributes: dict[str, Rating] = {}
    abilities: dict[Name, Rating] = {}
    health: Levels | None = None
    neuri: bool = False
    armor: Annotated[str, BeforeValidator(partial(named, gear.ARMOUR_NAMES))] = "none"
    covers: list[Annotated[str, BeforeValidator(partial(named, gear.PART_NAMES))]] | None = None
    shield: bool = False
    weapons: list[Annotated[Carried, BeforeValidator(_carried)]] = []
    defend: Annotated[str, BeforeValidator(partial(named, manoeuvres.STANCES))] | None = None

    _attribute_keys = field_validator("attributes", mode="before")(
        keyed_by(Names("storyteller.kind.attribute", traits.ATTRIBUTES))
    )
    _now_keys = field_validator("now", mode="before")(keyed_by(Names("kind.currency", {HEALTH[0]: HEALTH})))

    @field_validator("weapons", "covers", mode="before")
    @classmethod
    def _one_needs_no_brackets(cls, items: Any) -> Any:
        return [items] if isinstance(items, str) else items

    @field_validator("abilities")
    @classmethod
    def _ability_keys(cls, abilities: dict[str, int]) -> dict[str, int]:
        """The game's own abilities go under their keys; a table's own stay as they were typed."""
        typed: dict[str, str] = {}
        found = {}
        for name, rating in abilities.items():
            key = _built_in_trait(name) or name
            if key in traits.ATTRIBUTES:
                raise BadValue("storyteller.no.attribute_as_ability", word=name)
            if not parts(name):
                raise BadValue("config.name_without_letters", name=name)
            if typed.setdefault(fold(key), name) != name:
                raise BadValue("config.repeated", words=[typed[fold(key)], name])
            found[key] = rating
        return found

    @property
    def armour(self) -> gear.Armour:
        return gear.ARMOUR[self.armor]

    @property
    def carried(self) -> list[gear.Weapon]:
        return [each.weapon for each in self.weapons]

    def attribute(self, key: str) -> int:
        return self.attributes.get(key, AVERAGE)

    def in_armour(self, key: str) -> int:
        return max(self.attribute(key) + self.armour.penalties.get(key, 0), 0)

    def is_covered(self, part: str | None) -> bool:
        return part is None or part in (self.armour.covers if self.covers is None else self.covers)


class StorytellerOptions(Options):
    ones: Literal["cancel", "ignore"] = "cancel"
    botch: Literal["no_successes", "more_ones", "never"] = "no_successes"
    tens: Literal["once", "twice", "again"] = "once"
    health_levels: Levels = 7
    wound_penalties: list[Annotated[int, Field(ge=-20, le=20), AfterValidator(abs)]] = []
    """Dice lost with one level gone, with two, and so on. The last holds for all beyond it."""
    action_budget: Policy = "flag"
    abilities: list[Annotated[NameList, Field(min_length=1)]] = []
    """The table's own: a name, or its English and Russian names."""
