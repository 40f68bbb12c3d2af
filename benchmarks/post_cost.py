"""What one post costs, from the poll to its published block, with 2,000 and with 20,000 entries in the ledger."""

import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path
from statistics import median

from pbp.adapters.practice import Practice

from pbp import config
from pbp.bot.runner import Bot
from pbp.forum.contract import Account, Source
from pbp.game import posts
from pbp.game.entry import Origin
from pbp.markup import Readable
from pbp.store.campaigns import Store
from pbp.store.database import Database
from pbp.store.outbox import Block, Message
from pbp.store.posts import PostRow, Revision

ROUND = [
    ("gm", "The guards close in. [scene The gate] [combat]"),
    ("renzo", "I slip past. [roll Stealth D1 doom=1]"),
    ("valira", "[assist Renzo Persuade] [roll 2d6+1]"),
    ("gm", "[roll 1d20] [undo] [round]"),
    ("renzo", "[roll Thievery D2] [ledger]"),
    ("valira", "I wait."),
    ("gm", "[doom =3] [combat end]"),
]
CAMPAIGN = {
    "name": "x",
    "system": "conan",
    "gm": ["gm"],
    "threads": ["main"],
    "characters": [{"name": "Renzo", "player": "renzo"}, {"name": "Valira", "player": "valira"}],
}
GAP = timedelta(days=1) / len(ROUND)
WARM_UP = 9
"""Rounds, enough to put a whole sweep's worth of posts on the forum."""
SAMPLES = 30
TARGET = 1.2


class Table:
    def __init__(self, folder: Path, entries: int) -> None:
        forums = {"f": {"adapter": "practice", "url": "x"}}
        settings = config.parse({"database": f"{entries}.sqlite", "forums": forums, "campaign": [CAMPAIGN]}, folder)
        self.forum = Practice(Account("x"), frozen_at=datetime(2027, 1, 4, tzinfo=UTC))
        self.bot = Bot(settings, Database.open(settings.database_url), clock=self.forum.now, adapters={"f": self.forum})
        self.bot.poll_once()
        self.game = self.bot.campaigns[0].game
        self._posts = cycle(ROUND)
        with self.bot.campaigns[0].transaction() as store:
            # The rounds that follow add about 18 entries each, and the samples should straddle the figure.
            while self.entries < entries - 18 * (WARM_UP + SAMPLES // 2):
                for _ in ROUND:
                    self._add_history(store)
        for _ in range(WARM_UP):
            self.play_round()

    @property
    def entries(self) -> int:
        return len(self.game.state.entries)

    def play_round(self) -> float:
        """The CPU time of one post, over a round that one poll finds."""
        for _ in ROUND:
            self.forum.advance(GAP)
            self.forum.post("main", *next(self._posts))
        started = time.process_time()
        self.bot.poll_once()
        return (time.process_time() - started) / len(ROUND)

    def _add_history(self, store: Store) -> None:
        """A post played by the real rules, with its rows in every table. To save time, its block is not worded."""
        self.forum.advance(GAP)
        (author, text), now, name = next(self._posts), self.forum.now(), f"old-{self.forum.now():%Y%m%d%H%M}"
        posting = posts.Posting(Origin(thread="main", post=name, created=now), author, f"id-{author}", Readable(text))
        handled = posts.handle(self.game, posting, None, now)
        memory = handled.memory.model_dump(mode="json", exclude_defaults=True)
        # Marked as deleted, or the bot would go looking for them: the forum in memory would slow down with all these.
        row = store.posts.add(PostRow("main", name, now, author, None, "", "", now, memory, deleted=True))
        store.revisions.add(Revision(row.id, now, vars(Source(text, "bbcode"))))
        block = store.blocks.add(Block(name, "main", "reply", [[[text, "plain"]]], status="seen", host=row.id))
        said = [line for answer in handled.answers if answer.entry for line in answer.entry.lines]
        store.messages.add(Message(now, "main", said, row.id, status="bundled", block=block.id))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tables = Table(Path(folder), 2_000), Table(Path(folder), 20_000)
        before = [table.entries for table in tables]
        # In turns, so that whatever else the machine is doing falls on both alike.
        times = [[table.play_round() for table in tables] for _ in range(SAMPLES)]
        for table, first, column in zip(tables, before, zip(*times, strict=True), strict=True):
            if table.bot.failures or table.entries < first + SAMPLES * len(ROUND):
                raise SystemExit(f"The posts were not played: {table.bot.failures}")
            print(f"A post, at {first:,} to {table.entries:,} entries: {median(column) * 1000:.1f} ms of CPU")
            table.bot.database.close()
    ratio = median(large / small for small, large in times)
    print(f"Ten times the ledger: {ratio:.2f} times the cost (the target is at most {TARGET})")
    raise SystemExit(int(ratio > TARGET))


if __name__ == "__main__":
    main()
