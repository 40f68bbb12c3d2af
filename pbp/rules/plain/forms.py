"""What the pages ask for and offer in a plain game."""

from pbp.game.forms import Choice, Field, FieldGroup, Part, Recipe
from pbp.phrase import Phrase, bilingual, phrase
from pbp.rules.plain.pools import Pools

_SIDES = (6, 4, 8, 10, 12, 20, 100)
_MOST_DICE = 6
_MODIFIERS = (1, 2, 3, 4, 5, -1, -2, -3)
_MOST_SPENT = 3


def _label(key: str) -> Phrase:
    return phrase(f"plain.form.{key}")


def options() -> list[Field]:
    owners = [Choice(_label(f"per_{owner}"), owner) for owner in ("campaign", "character")]
    columns = [
        Field(("name",), _label("name"), "text", _label("name_example")),
        Field(("per",), _label("per"), "choice", choices=owners),
        Field(("start",), _label("start"), placeholder="0"),
        Field(("min",), _label("min"), placeholder="0"),
        Field(("max",), _label("max")),
        Field(("players_spend",), _label("players_spend"), "flag"),
        Field(("late",), _label("late"), placeholder="0"),
    ]
    return [Field(("pools",), _label("pools"), "rows", columns=columns)]


def sheet(pools: Pools) -> list[FieldGroup]:
    groups = [
        FieldGroup(
            bilingual(pool.name, pool.name),
            [
                Field(("now", pool.key), _label("now"), placeholder=str(pool.opening(pool.max))),
                Field(("max", pool.key), _label("max"), placeholder="" if pool.max is None else str(pool.max)),
            ],
        )
        for pool in pools.personal
    ]
    return [*groups, FieldGroup(_label("notes"), [Field(("notes",), _label("notes"), "text")])]


def recipes(pools: Pools) -> list[Recipe]:
    dice = [bilingual(f"d{sides}", f"к{sides}") for sides in _SIDES]
    roll = [
        Part(_label("count"), _numbers(_MOST_DICE)),
        Part(_label("die"), [Choice(die, die) for die in dice]),
        Part(_label("modifier"), [Choice("0", ""), *(Choice(f"{step:+}", f"{step:+}") for step in _MODIFIERS)]),
    ]
    found = [Recipe(_label("roll"), bilingual("roll", "бросок"), roll, odds=bilingual("odds", "шансы"))]
    if pools.spendable:
        names = [Choice(pool.name, pool.name) for pool in pools.spendable]
        spend = [Part(_label("count"), _numbers(_MOST_SPENT)), Part(_label("name"), names)]
        found.append(Recipe(_label("spend"), bilingual("spend", "трата"), spend))
    return found


def _numbers(most: int) -> list[Choice]:
    return [Choice(str(number), str(number)) for number in range(1, most + 1)]
