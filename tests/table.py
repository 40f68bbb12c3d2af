"""A game played as a conversation, through the same path as `pbp replay`."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pbp.blocks import accounts
from pbp.blocks.wording import Wording, plain
from pbp.bot.replay import Item, Replay

START = datetime(2027, 1, 4, 12, tzinfo=UTC)

CONAN = {
    "name": "Тени Заморы",
    "system": "conan",
    "language": "ru",
    "gm": ["master"],
    "characters": [
        {
            "name": "Ренцо",
            "aliases": ["Renzo"],
            "player": "renzo",
            "attributes": {"agility": 10, "awareness": 12},
            "skills": {"thievery": "4|4", "acrobatics": "1|1", "sorcery": "1|1"},
            "rerolls": {"acrobatics": 1},
        },
        {
            "name": "Валира",
            "aliases": ["Valira"],
            "player": "valira",
            "attributes": {"agility": 11, "personality": 11},
            "skills": {"persuade": "3|3", "acrobatics": "2|2"},
            "fortune": 2,
        },
        {"name": "Вор", "aliases": ["Thief"], "attributes": {"agility": 10}, "skills": {"acrobatics": "2|1"}},
    ],
}


@dataclass
class Posted:
    id: str
    rolls: list
    errors: list
    """The wording keys of the refusals."""
    flags: list
    block: str
    """As a reader sees it, without markup."""
    source: str
    gm: str
    entries: list

    @property
    def entry(self):
        return self.entries[-1]


class Table:
    def __init__(self, campaign=CONAN, extra=(), **settings):
        campaign = campaign | settings
        campaign["characters"] = [*campaign.get("characters", ()), *extra]
        self.replay = Replay({"campaign": campaign, "until": START})
        self.replay.run_clock(START)
        self.game = self.replay.campaign.game
        self._posts = 0
        self._hours = -1 / 60
        self._worded = 0

    def post(self, author, text="", dice=(), *, hours=None, id=None, **where):
        """`hours` counts from the start, and is a minute after the last post by default. `dice=None` rolls freely."""
        self._posts += 1
        self._hours = self._hours + 1 / 60 if hours is None else hours
        at = START + timedelta(seconds=round(self._hours * 3600))
        scripted = None if dice is None else list(dice)
        item = Item(id=id or str(self._posts), author=author, at=at, text=text, dice=scripted, **where)
        self.replay.run_clock(at)
        result = self.replay.post(item)
        self._word_in_both_languages(result.block)
        told = self.summary["posts"][-1]
        return Posted(
            id=item.id,
            rolls=told["rolls"],
            errors=[answer.refusal["say"] for answer in result.answers if answer.refusal],
            flags=told["flags"],
            block=plain(self.replay.events[-1].block),
            source=told["block"],
            gm="\n".join(told["gm"]),
            entries=told["entries"],
        )

    def ok(self, author, text="", dice=(), **details):
        posted = self.post(author, text, dice, **details)
        assert not posted.errors, posted.block
        return posted

    def gm(self, text="", dice=(), **details):
        return self.ok("master", text, dice, **details)

    def wait(self, hours):
        """Run the clock on to this many hours from the start, and return what the thread was told meanwhile."""
        seen = len(self.replay.events)
        self._hours = hours
        self.replay.run_clock(START + timedelta(hours=hours))
        self._word_in_both_languages([])
        return "\n".join(plain(event.block) for event in self.replay.events[seen:])

    @property
    def summary(self):
        return self.replay.summary()

    @property
    def pools(self):
        return self.summary["pools"]

    @property
    def stars(self):
        return self.summary["stars"]

    def character(self, name):
        return self.summary["characters"][name]

    def _word_in_both_languages(self, block):
        """Whatever a test makes the rules say must have its wording in Russian and in English."""
        phrases = list(block)
        for entry in self.game.state.entries[self._worded :]:
            phrases += [*accounts.story(entry), *entry.notices, *accounts.movements(self.game, entry)]
        self._worded = len(self.game.state.entries)
        for language in ("ru", "en"):
            Wording(language, package=self.game.system.wording_package).lines(phrases)
