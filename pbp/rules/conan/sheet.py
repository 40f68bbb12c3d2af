"""The character sheet, and the campaign's own settings."""

import re
from functools import partial
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from pbp.game.budget import Policy
from pbp.game.system import Options, Sheet
from pbp.rules.conan import tables, traits
from pbp.schema import BadValue, Name, NameList, Schema, keyed_by, named

AVERAGE = 8
HERO_ATTRIBUTES = range(5, 15)
STARTING_FORTUNE = 3
MAX_FORTUNE = 5
MAX_MOMENTUM = 6
MAX_GROUP = 99

_RANKS = re.compile(r"\+?\s*(\d\d?)(?:\s*[|/]\s*(\d\d?))?")
_RATING = re.compile(r"(.*?)\s*(\d{1,2})?")

Small = Annotated[int, Field(ge=0, le=99)]


class Weapon(Schema):
    name: Name
    aliases: NameList = []
    kind: Annotated[str, BeforeValidator(partial(named, tables.KINDS))] = "melee"
    damage: Small
    reach: Small = 1
    range: Annotated[str, BeforeValidator(partial(named, tables.RANGES))] | None = None
    """Where it shoots best."""
    qualities: NameList = []

    @field_validator("qualities")
    @classmethod
    def _spelt_right(cls, qualities: list[str]) -> list[str]:
        """A quality that the bot applies must not pass for one of the GM's own because of a slip."""
        for text in qualities:
            name, _ = quality(text)
            if name not in tables.QUALITIES.spellings and tables.QUALITIES.is_near(name):
                named(tables.QUALITIES, name)
        return qualities


def quality(text: str) -> tuple[str, int]:
    """A quality's key, or else its name as written, and its rating."""
    found = _RATING.fullmatch(text.strip())
    name, rating = (found[1], int(found[2] or 0)) if found else (text, 0)
    key = tables.QUALITIES.find(name) or name
    return key, rating or int(key in tables.RATED_QUALITIES)


class ConanSheet(Sheet):
    attributes: dict[str, Annotated[int, Field(ge=1, le=30)]] = {}
    skills: dict[str, str] = {}
    fortune: Annotated[int, Field(ge=0, le=MAX_FORTUNE)] | None = None
    vigor: Annotated[int, Field(ge=1, le=999)] | None = None
    resolve: Annotated[int, Field(ge=1, le=999)] | None = None
    armor: Small = 0
    courage: Small = 0
    shield: Small = 0
    renown: Small = 0
    xp: Annotated[int, Field(ge=0)] = 0
    rerolls: dict[str, Annotated[int, Field(ge=0, le=5)]] = {}
    homeland: Name | None = None
    weapons: list[Weapon] = []
    defend: Annotated[str, BeforeValidator(partial(named, tables.STANCES))] | None = None
    rank: Annotated[str, BeforeValidator(partial(named, tables.RANKS))] | None = None
    count: Annotated[int, Field(ge=1, le=MAX_GROUP)] = 1
    """How many alike stand behind an NPC's name."""
    squad: bool = False

    _attribute_keys = field_validator("attributes", mode="before")(keyed_by(traits.ATTRIBUTES))
    _skill_keys = field_validator("skills", "rerolls", mode="before")(keyed_by(traits.SKILLS))

    @field_validator("skills")
    @classmethod
    def _ranks(cls, skills: dict[str, str]) -> dict[str, str]:
        ranks = {}
        for skill, text in skills.items():
            found = _RANKS.fullmatch(text.strip())
            if not found:
                raise BadValue("conan.bad_ranks", skill=traits.title(skill), text=text)
            ranks[skill] = f"{int(found[1])}|{int(found[2] or 0)}"
        return ranks

    @field_validator("homeland")
    @classmethod
    def _homeland_spelt_right(cls, homeland: str | None) -> str | None:
        if homeland and tables.HOMELANDS.is_near(homeland):
            named(tables.HOMELANDS, homeland)
        return homeland

    @model_validator(mode="after")
    def _heroes_are_human(self) -> Self:
        for attribute, value in self.attributes.items():
            if self.player and value not in HERO_ATTRIBUTES:
                low, high = HERO_ATTRIBUTES[0], HERO_ATTRIBUTES[-1]
                raise BadValue("conan.hero_attribute", attribute=traits.title(attribute), low=low, high=high)
        if self.player and (self.count > 1 or self.squad):
            raise BadValue("conan.hero_group")
        return self

    @property
    def talent(self) -> str | None:
        return tables.HOMELANDS.find(self.homeland or "")

    def attribute(self, trait: str) -> int:
        return self.attributes.get(traits.ATTRIBUTE_OF[trait], AVERAGE)

    def expertise(self, skill: str) -> int:
        return int(self.skills.get(skill, "0|0").split("|")[0])

    def focus(self, skill: str) -> int:
        return int(self.skills.get(skill, "0|0").split("|")[1])

    def target(self, trait: str) -> int:
        return self.attribute(trait) + self.expertise(trait)

    def aptitude(self, skill: str) -> int:
        """The successes on all the faces of one d20, by which the better skill or roller is chosen."""
        return min(self.target(skill), 19) + self.focus(skill)

    @property
    def max_vigor(self) -> int:
        return self.vigor or self.target("resistance")

    @property
    def max_resolve(self) -> int:
        return self.resolve or self.target("discipline")

    @property
    def starting_fortune(self) -> int:
        if self.fortune is not None:
            return self.fortune
        return STARTING_FORTUNE if self.player else 0


class ConanOptions(Options):
    momentum: Annotated[int, Field(ge=0, le=MAX_MOMENTUM)] = 0
    doom: Annotated[int, Field(ge=0)] = 0
    minion_harm: Annotated[int, Field(ge=1, le=5)] = 1
    toughened_harm: Annotated[int, Field(ge=1, le=5)] = 2
    action_budget: Policy = "flag"
