"""A party and its enemies, with numbers that are easy to work by hand.

Renzo: Melee 12|1, Parry 11|1, Acrobatics 11|1, Thievery 16|4, Observation 12|0, Persuade 11|0, Resistance 10|0,
    Discipline 8|0. Vigor 10, Resolve 8, armour 1. One bonus die in melee, two on a threat.
Valira: Ranged 13|2, Healing 12|1, Counsel 8|0, Observation 10|0, Parry 11|0. Vigor 8, Resolve 8. Two bonus dice.
Bandit: Melee 10|1, Parry 10|1, Stealth 9|0. Vigor 8, Resolve 6, armour 1.
"""

from tests.quick import QuickTable

RENZO = {
    "name": "Renzo",
    "player": "renzo",
    "attributes": {"agility": 10, "awareness": 12, "brawn": 9, "coordination": 9, "personality": 10},
    "skills": {
        "thievery": "4|4",
        "melee": "2|1",
        "parry": "2|1",
        "acrobatics": "1|1",
        "resistance": "1|0",
        "persuade": "1|0",
        "sorcery": "1|1",
    },
    "rerolls": {"acrobatics": 1, "melee": 1, "thievery": 2},
    "armor": 1,
    "weapons": [
        {"name": "sword", "damage": 4, "reach": 2},
        {"name": "dagger", "damage": 3, "qualities": ["piercing 1"]},
        {"name": "axe", "damage": 4, "reach": 2, "qualities": ["vicious 1", "intense"]},
        {"name": "torch", "damage": 1, "reach": 2, "qualities": ["Воспламенение 2", "Knockdown", "unwieldy"]},
    ],
}
VALIRA = {
    "name": "Valira",
    "player": "valira",
    "attributes": {"awareness": 10, "coordination": 11, "intelligence": 10},
    "skills": {"ranged": "2|2", "healing": "2|1", "persuade": "3|3"},
    "weapons": [{"name": "bow", "kind": "ranged", "damage": 3}],
}
BANDIT = {
    "name": "Bandit",
    "attributes": {"agility": 9, "coordination": 9, "brawn": 12},
    "skills": {"melee": "1|1", "parry": "1|1"},
    "vigor": 8,
    "resolve": 6,
    "armor": 1,
    "weapons": [{"name": "sabre", "damage": 4, "reach": 2}],
}
WOLF = {"name": "Wolf", "rank": "minion", "vigor": 4, "weapons": [{"name": "fangs", "damage": 2}]}

HIT = [5, 15]
"""One success for anyone."""
MISS = [17, 18]
BLANKS = [3, 3, 3, 3, 3]


def game(renzo=None, valira=None, bandit=None, extra=(), table=QuickTable, **settings):
    characters = [RENZO | (renzo or {}), VALIRA | (valira or {}), BANDIT | (bandit or {}), *extra]
    campaign = {"name": "Test", "system": "conan", "language": "en", "gm": ["master"], "characters": characters}
    return table(campaign | {"stat_blocks": [WOLF]} | settings)


def fight(setup="", **details):
    table = game(**details)
    table.gm(f"[combat] {setup}")
    return table


def track(table, name, *keys):
    found = table.character(name)
    return tuple(found[key] for key in keys or ("vigor", "wounds"))


def pools(table):
    return table.pools["momentum"], table.pools["doom"]


def refusal(table, author, text):
    """The key of the one refusal that a post gets, having checked that it changed no number."""
    before = table.pools, table.characters
    (key,) = table.post(author, text).errors
    assert (table.pools, table.characters) == before
    return key
