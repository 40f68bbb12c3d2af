"""The cast that the d20 tests play with. Expected numbers are worked out by hand from these sheets."""

from datetime import timedelta
from functools import cache

from pbp import markup
from pbp.blocks import accounts, layout
from pbp.blocks.wording import Wording, plain
from pbp.config.campaign import parse_campaign
from pbp.dice import ScriptedFaces
from pbp.game import posts, roster, stars
from pbp.game.entry import Origin
from pbp.game.records import CHARACTERS
from tests.table import START, Posted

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


ENGLISH, RUSSIAN = Wording("en"), Wording("ru")


@cache
def _usual_campaign():
    return parse_campaign(KEEP)


class Keep:
    """Posts go straight to the rules: with a database behind them, these hundreds of games take minutes."""

    def __init__(self, setup="", extra=(), **settings):
        campaign = KEEP | settings | {"characters": [*KEEP["characters"], *extra]}
        config = parse_campaign(campaign) if extra or settings else _usual_campaign()
        self.game, self.now = config.new_game(), START
        roster.seed(self.game, config.cast, START)
        if setup:
            self.gm(setup)

    def post(self, author, text, dice=(), thread="main"):
        game, seen = self.game, len(self.game.state.entries)
        self.now += timedelta(minutes=1)
        script = game.faces = game.secret_faces = ScriptedFaces(dice)
        origin = Origin(thread=thread, post=str(seen), created=self.now)
        handled = posts.handle(game, posts.Posting(origin, author, None, markup.read(text, "bbcode")), None, self.now)
        entries, answers = game.state.entries[seen:], handled.answers
        block, for_gm = layout.for_post(game, answers, handled.standing), layout.for_gm(entries, answers)
        RUSSIAN.lines(block + for_gm)
        for wording in (ENGLISH, RUSSIAN):
            wording.lines(said for entry in entries for said in (*entry.asides, *accounts.movements(game, entry)))
        posted = Posted(
            id=origin.post,
            rolls=[roll for entry in entries for roll in entry.rolls],
            errors=[answer.refusal["say"] for answer in answers if answer.refusal],
            flags=[flag for entry in entries for flag in entry.flags],
            block=plain(ENGLISH.lines(block)),
            source="",
            gm=plain(ENGLISH.lines(for_gm)),
            entries=[answer.entry.number for answer in answers if answer.entry],
        )
        assert not script.left, posted.block
        return posted

    def ok(self, author, text, dice=(), **where):
        posted = self.post(author, text, dice, **where)
        assert not posted.errors, posted.block
        return posted

    def gm(self, text, dice=(), **where):
        return self.ok("master", text, dice, **where)

    @property
    def stars(self):
        return stars.awaited_players(self.game)

    @property
    def characters(self):
        return {name: self.character(name) for name in self.game.state.all(CHARACTERS)}

    def character(self, name):
        return self.game.overview(self.game.character(name))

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
