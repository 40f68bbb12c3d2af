"""Showing a sheet and a fight, and changing a sheet from a tag."""

from typing import Any

from pbp.game.game import Game
from pbp.phrase import Phrase, Refusal, phrase
from pbp.rules.d20 import attacks, conditions, initiative, orders, rolls, rulebook, traits
from pbp.rules.d20.creatures import Creature
from pbp.rules.d20.records import DEATH_SAVES, DECLINES
from pbp.rules.d20.rulebook import Rulebook
from pbp.rules.d20.sheet import D20Sheet
from pbp.schema import BadValue, named
from pbp.tags.arguments import Arguments
from pbp.tags.names import Names

_NUMBERS = {
    "hp": ("max hp", "макс хиты", "макс хитов"),
    "spell_dc": ("spell dc", "кс заклинаний"),
    "ac": orders.AC,
    "shield": ("shield", "щит"),
    "speed": ("speed", "скорость"),
}
_HP = ("hp", "хиты", "хитов", "хп")
_SIZE = ("size", "размер")
_CONDITIONS = ("conditions", "condition", "состояния", "состояние")
_WEAPON = ("weapon", "оружие")
_KIND = ("kind", "вид")
_MAGIC = ("magic", "волшебное")
_LOWEST = -999


def describe(game: Game, name: str) -> list[Phrase]:
    creature = Creature(game, name)
    sheet, rules = creature.sheet, creature.rules
    abilities = [
        phrase("d20.sheet_ability", what=rules.trait_title(key), score=sheet.score(key), modifier=sheet.modifier(key))
        for key in traits.ABILITY_SPELLINGS
    ]
    skills = [rules.skill_names.find(typed) for typed in sheet.skills]
    lists = {
        "skills": [_bonus(rules.trait_title(key), sheet.check_bonus(rules, key)) for key in skills if key],
        "saves": [_bonus(rules.trait_title(key), bonus) for key, bonus in sheet.saves.items()],
        "weapons": [
            phrase("d20.sheet_weapon", name=each.name, bonus=sheet.attack_bonus(each), damage=each.damage)
            for each in sheet.weapons
        ],
        "conditions": _standing(game, creature, secrets=not creature.hero),
    }
    top = phrase(
        "d20.sheet",
        name=name,
        hp=creature.snapshot.hp,
        max_hp=sheet.hp,
        ac=rolls.armor_class(creature),
        base_ac=sheet.armor_class,
        speed=creature.speed,
        base_speed=sheet.speed,
        size=traits.title(traits.SIZE_SPELLINGS, sheet.size),
        spell_dc=sheet.spell_dc,
    )
    reminders = [
        phrase("d20.sheet_reminder", condition=row.title, text=row.reminder.phrase)
        for held, row in creature.rows()
        if row.reminder and not held.secret
    ]
    return [
        top,
        phrase("d20.sheet_list", title=None, entries=abilities),
        *(
            phrase("d20.sheet_list", title=phrase(f"d20.form.{key}"), entries=each)
            for key, each in lists.items()
            if each
        ),
        *reminders,
    ]


def _bonus(what: Phrase, bonus: int) -> Phrase:
    return phrase("d20.sheet_bonus", what=what, bonus=bonus)


def _standing(game: Game, creature: Creature, *, secrets: bool = False, tally: bool = True) -> list[Phrase]:
    if creature.dead:
        return [phrase("d20.dead")]
    found = [creature.details(each) for each in creature.snapshot.held if secrets or not each.secret]
    decline = game.state.get(DECLINES, creature.name)
    if tally and decline and decline.saved_in and rulebook.DYING in creature.held:
        found.append(phrase("d20.tally", successes=decline.successes, failures=decline.failures, most=DEATH_SAVES))
    return found


def fight_lines(game: Game, scene: str, *, brief: bool = False) -> list[Phrase]:
    """The order of initiative and everyone's conditions. What only a sheet gives an NPC is not told.

    A new round's `brief` lines leave out the dead, and the death saves that it has just told.
    """
    found = initiative.lines(game, scene)
    for character in game.present(scene):
        creature = Creature(game, character.name)
        if not creature.hero:
            innate = {creature.rules.condition_names.find(typed) for typed in creature.sheet.conditions}
            held = [each for each in creature.snapshot.held if each.key not in innate]
            creature = Creature(game, creature.snapshot.changed(held=held))
        if not (brief and creature.dead) and (standing := _standing(game, creature, tally=not brief)):
            found.append(phrase("d20.standing", name=creature.name, conditions=standing))
    return found


def check(rules: Rulebook, sheet: D20Sheet) -> None:
    skills = [named(rules.skill_names, typed) for typed in sheet.skills]
    if repeated := [typed for typed, key in zip(sheet.skills, skills, strict=True) if skills.count(key) > 1]:
        raise BadValue("config.repeated", words=repeated)
    derived = (rulebook.BLOODIED, rulebook.DYING, rulebook.STABLE, rulebook.EXHAUSTED, rulebook.CONCENTRATION)
    for typed in sheet.conditions:
        if (key := named(rules.condition_names, typed)) in derived:
            raise BadValue("d20.not_for_sheet", condition=rules.title(key))


def edits(rules: Rulebook, arguments: Arguments, sheet: D20Sheet | None) -> dict[str, Any]:
    """On a new NPC `hp=` is the maximum. On an existing sheet it is what is left, and may raise the maximum."""
    # The longer keys come first: `dex save=` and `Ловкость рук=` before `dex=`, and `max hp=` before `hp=`.
    saves = {key: arguments.number(_save_keys(key), _LOWEST) for key in traits.ABILITY_SPELLINGS}
    skills = _given({key: arguments.number(keys, _LOWEST) for key, keys in rules.skill_spellings.items()})
    respelt = {typed: None for typed in (sheet.skills if sheet else ()) if rules.skill_names.find(typed) in skills}
    found: dict[str, Any] = {key: arguments.number(keys) for key, keys in _NUMBERS.items()}
    hp = arguments.number(_HP, _LOWEST)
    if hp and hp > 0 and found["hp"] is None and (sheet is None or hp > sheet.hp):
        found["hp"] = hp
    found |= {
        "now": _given({"hp": hp, "exhaustion": arguments.number(conditions.EXHAUSTION_KEYS)}),
        "abilities": _given({key: arguments.number(keys) for key, keys in traits.ABILITY_SPELLINGS.items()}),
        "saves": _given(saves),
        "skills": respelt | skills,
        "size": arguments.option(_SIZE, traits.SIZES),
        "conditions": arguments.options(_CONDITIONS, rules.condition_names),
        "weapons": _weapons(arguments, sheet),
    }
    return {key: value for key, value in found.items() if value not in (None, {})}


def _save_keys(ability: str) -> list[str]:
    english, russian, *short = traits.ABILITY_SPELLINGS[ability]
    genitive = russian[:-1] + {"а": "ы", "ь": "и", "е": "я"}.get(russian[-1], f"{russian[-1]}а")
    names = (english, russian, genitive, *short)
    return [
        f"{first} {second}"
        for name in names
        for save in orders.KEYWORDS["save"]
        for first, second in ((name, save), (save, name))
    ]


def _weapons(arguments: Arguments, sheet: D20Sheet | None) -> list[dict[str, Any]] | None:
    """`weapon=` names the one to change or add. Without it, the first is changed."""
    given = _given(
        {
            "damage": orders.take_dice(arguments, orders.DAMAGE),
            "bonus": arguments.number(orders.KEYWORDS["attack"], _LOWEST),
            "kind": arguments.option(_KIND, traits.RANGES),
            "type": arguments.option(attacks.TYPE, traits.DAMAGE_TYPES),
            "magic": arguments.option(_MAGIC, traits.YES_OR_NO),
        }
    )
    name = arguments.text(_WEAPON)
    if not given and not name:
        return None
    owned = sheet.weapons if sheet else []
    weapons = [each.model_dump(mode="json", exclude_defaults=True) for each in owned]
    names = Names("d20.kind.weapon", {at: [each.name, *each.aliases] for at, each in enumerate(owned)})
    index = names.find(name) if name else 0 if owned else None
    if index is not None:
        weapons[index] |= given
    elif "damage" in given:
        weapons.append({"name": name or attacks.NAMELESS, **given})
    else:
        raise Refusal("tags.missing", kind=phrase("d20.kind.weapon_damage"))
    return weapons


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
