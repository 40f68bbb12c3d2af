"""Showing a sheet and a fight, and changing a sheet from a tag."""

from typing import Any

from pbp.game.game import Game
from pbp.phrase import Phrase, phrase
from pbp.rules.storyteller import gear, traits
from pbp.rules.storyteller.checks import DEFENCE_KEYS
from pbp.rules.storyteller.fighter import Fighter
from pbp.rules.storyteller.manoeuvres import ORDER_TITLES, STANCES
from pbp.rules.storyteller.records import TURNS
from pbp.rules.storyteller.sheet import HEALTH, StorytellerSheet
from pbp.tags.arguments import Arguments
from pbp.tags.names import Names

_MAX_HEALTH = ("max health", "макс здоровье")
_ARMOUR = ("armor", "armour", "доспех", "доспехи", "броня")
_COVERS = ("covers", "закрывает")
_WEAPONS = ("weapons", "weapon", "оружие")
_SWITCHES = {"shield": ("shield", "щит"), "neuri": ("neuri", "невр")}
_NO = ("no", "false", "0", "none", "нет")
_YES_OR_NO = Names("storyteller.kind.yes_or_no", {True: ("yes", "true", "1", "да", "есть"), False: _NO})


def describe(game: Game, name: str) -> list[Phrase]:
    fighter = Fighter(game, name)
    sheet, known = fighter.sheet, fighter.traits
    attributes = [
        phrase("storyteller.sheet.trait", label=known.title(key), value=sheet.attribute(key), now=sheet.in_armour(key))
        for key in traits.ATTRIBUTES
    ]
    abilities = [
        phrase("storyteller.trait", label=known.title(known.key(key)), value=value)
        for key, value in sheet.abilities.items()
    ]
    weapons = [
        phrase("storyteller.sheet.weapon", weapon=each.title, **each.model_dump(include={"kind", "damage", "bashing"}))
        for each in sheet.carried
    ]
    heading = phrase(
        "storyteller.sheet.heading",
        name=name,
        neuri=sheet.neuri,
        health=fighter.health,
        full=fighter.full_health,
        penalty=fighter.wound_penalty,
        armour=sheet.armour.title if sheet.armour.dice else None,
        shield=sheet.shield,
        stance=ORDER_TITLES[fighter.stance],
        states=_states(fighter),
    )
    return [
        heading,
        *(phrase("storyteller.sheet.list", entries=row) for row in (attributes, abilities, weapons) if row),
    ]


def _states(fighter: Fighter) -> list[Phrase]:
    found = [phrase(f"storyteller.state.{each}", by=fighter.holder) for each in fighter.conditions]
    if fighter.aim:
        found.append(phrase("storyteller.state.aiming", target=fighter.aim.target, dice=fighter.aim.turns))
    if fighter.pace and fighter.pace.fast:
        found.append(phrase("storyteller.state.moving", pace=fighter.pace.title))
    return found


def in_sight(game: Game, scene: str) -> list[Fighter]:
    """An NPC who has neither been brought in nor fought may be a surprise."""
    return [Fighter(game, each.name) for each in game.present(scene) if each.is_hero or game.place(each.name) == scene]


def has_news(game: Game, scene: str) -> bool:
    return any(_states(each) or (each.is_hero and each.health < each.full_health) for each in in_sight(game, scene))


def fight(game: Game, scene: str) -> list[Phrase]:
    """A line for the heroes and one for the NPCs."""
    sides: dict[bool, list[Phrase]] = {True: [], False: []}
    for fighter in in_sight(game, scene):
        turn = game.state.get(TURNS, fighter.name)
        acted = bool(turn and turn.spent and game.is_current(turn.entry, turn.scene))
        levels = [fighter.health, fighter.full_health] if fighter.is_hero else None
        sides[fighter.is_hero].append(
            phrase("storyteller.fighter", name=fighter.name, levels=levels, states=_states(fighter), acted=acted)
        )
    return [phrase("storyteller.side", heroes=heroes, fighters=side) for heroes, side in sides.items() if side]


def edits(arguments: Arguments, sheet: StorytellerSheet | None, known: traits.Traits, levels: int) -> dict[str, Any]:
    """On a new NPC `health=` is the number of levels. On an existing sheet it is what is left, and may add levels."""
    full, left = arguments.number(_MAX_HEALTH, low=1), arguments.number(HEALTH)
    if left and not full and (sheet is None or left > (sheet.health or levels)):
        full = left
    # Longest first, so that an ability whose name ends in another's keeps its own number.
    longest_first = sorted(known.spellings.items(), key=lambda trait: -max(map(len, trait[1])))
    ratings = {key: value for key, names in longest_first if (value := arguments.number(names)) is not None}
    as_typed = {known.key(name): name for name in (sheet.abilities if sheet else ())}
    found = {
        "health": full,
        "now": {} if left is None else {HEALTH[0]: left},
        "attributes": {key: value for key, value in ratings.items() if key in traits.ATTRIBUTES},
        "abilities": {
            as_typed.get(key, known.spellings[key][0] if key not in traits.ABILITIES else key): value
            for key, value in ratings.items()
            if key not in traits.ATTRIBUTES
        },
        "armor": arguments.option(_ARMOUR, gear.ARMOUR_NAMES),
        "defend": arguments.option(DEFENCE_KEYS, STANCES),
        **{key: arguments.option(keys, _YES_OR_NO) for key, keys in _SWITCHES.items()},
        "covers": arguments.options(_COVERS, gear.PART_NAMES),
        "weapons": _weapons(arguments, sheet),
    }
    return {key: value for key, value in found.items() if value not in (None, {})}


def _weapons(arguments: Arguments, sheet: StorytellerSheet | None) -> list[dict[str, Any]] | None:
    """The new list, in which a weapon that the sheet spells out keeps its numbers."""
    own = {each.weapon.english: each for each in (sheet.weapons if sheet else ())}
    spellings = {key: weapon.spellings for key, weapon in gear.WEAPONS.items()}
    spellings |= {key: (each.weapon.english, each.weapon.russian) for key, each in own.items() if key not in spellings}
    keys = arguments.options(_WEAPONS, Names("storyteller.kind.weapon", {**spellings, "": _NO}))
    if keys is None:
        return None
    return [own[key].model_dump(exclude_none=True) if key in own else {"name": key} for key in keys if key]
