"""The cast that the d20 tests play with. Expected numbers are worked out by hand from these sheets."""

from tests.quick import QuickTable

KEEP = {
    "name": "The Sunken Keep",
    "system": "d20",
    "language": "en",
    "gm": ["master"],
    "characters": [
        {
            # Strength +0, Dexterity +3, Constitution +2, Intelligence +0, Wisdom +1, Charisma +0.
            "name": "Mira",
            "aliases": ["Мира"],
            "player": "mira",
            "abilities": {"dex": 16, "con": 14, "wis": 12},
            "ac": 15,
            "shield": 2,
            "hp": 30,
            "spell_dc": 13,
            "skills": {"stealth": 5},
            "weapons": [
                {"name": "rapier", "aliases": ["рапира"], "bonus": 5, "damage": "1d8+3", "ability": "dex"},
                {"name": "bow", "aliases": ["лук"], "kind": "ranged", "bonus": 5, "damage": "1d6+3"},
            ],
        },
        {
            # Strength +3, Dexterity +1, Constitution +3.
            "name": "Orc",
            "aliases": ["Орк"],
            "abilities": {"str": 16, "dex": 12, "con": 16},
            "ac": 13,
            "hp": 30,
            "weapons": [
                {"name": "axe", "bonus": 5, "damage": "1d12+3"},
                {"name": "javelin", "kind": "ranged", "bonus": 5, "damage": "1d6+3"},
            ],
        },
    ],
}
TOBIN = {"name": "Tobin", "player": "tobin", "hp": 20, "weapons": [{"name": "mace", "bonus": 4, "damage": "1d6"}]}


class Keep(QuickTable):
    def __init__(self, setup="", extra=(), **settings):
        super().__init__(KEEP | settings | {"characters": [*KEEP["characters"], *extra]})
        if setup:
            self.gm(setup)

    def mira(self, text, *dice):
        return self.ok("mira", text, dice)

    def total(self, tag, *dice):
        """Mira's total. A scripted die too many or too few fails the test."""
        return self.mira(f"[{tag}]", *dice).rolls[0]["total"]

    def orc_attacks(self, *dice, weapon="axe"):
        return self.gm(f"[attack Mira {weapon} as=Orc]", dice).rolls[0]

    def refusal(self, tag, author="mira"):
        posted = self.post(author, f"[{tag}]")
        assert len(posted.errors) == 1, posted.block
        return posted

    def conditions(self, name="Mira"):
        return self.character(name)["conditions"]

    def hp(self, name="Mira"):
        return self.character(name)["hp"]
