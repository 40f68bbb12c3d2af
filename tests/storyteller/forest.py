"""The cast that the Storyteller tests play with."""

from tests.quick import QuickTable

FOREST = {
    "name": "Трое из леса",
    "system": "storyteller",
    "language": "en",
    "gm": ["master"],
    "characters": [
        {
            "name": "Mrak",
            "aliases": ["Мрак"],
            "player": "mrak",
            "attributes": {"strength": 3, "dexterity": 3, "stamina": 3},
            "abilities": {"melee": 3, "athletics": 2, "dodge": 2, "brawl": 2},
            "neuri": True,
            "armor": "leather",
            "weapons": ["short sword", "секира"],
            "defend": "never",
        },
        {
            "name": "Oleg",
            "aliases": ["Олег"],
            "player": "oleg",
            "abilities": {"archery": 2, "melee": 1, "dodge": 1, "Травничество": 3},
            "weapons": ["spear", "short bow"],
        },
        {"name": "Thug", "aliases": ["Громила"]},
        {
            "name": "Bandit",
            "aliases": ["Разбойник"],
            "abilities": {"melee": 2, "dodge": 2},
            "weapons": ["копье"],
            "defend": "dodge",
        },
        {
            "name": "Guard",
            "aliases": ["Стражник"],
            "attributes": {"dexterity": 3},
            "abilities": {"melee": 2},
            "armor": "chain",
            "shield": True,
            "weapons": ["long sword"],
        },
    ],
}


def forest(*extra, table=QuickTable, **settings):
    return table(FOREST | settings | {"characters": [*FOREST["characters"], *extra]})


def dice(*pools):
    """Faces for several rolls, each given as (successes, size). A 9 succeeds and a 2 fails at difficulties 3 to 9."""
    return [face for hits, size in pools for face in [9] * hits + [2] * (size - hits)]


def shapes(posted):
    """Each roll's number of dice and its difficulty."""
    return [(len(roll["faces"]), roll["difficulty"]) for roll in posted.rolls]


def health(table, name):
    return table.character(name)["health"]


def conditions(table, name):
    return table.character(name)["conditions"]
