"""The ledger page at 2,000 and at 20,000 entries, as ratios from one run: `python benchmarks/ledger_page.py`.

Both games are played by the real rules, ten entries a day, with a new scene every hundred. A page is timed through
the whole application, on a SQLite file, as the median of alternating requests. It fails above 1.5 times.
"""

import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pbp.bot.runner import Bot
from pbp.config import parse
from pbp.config.desk import DeskSettings
from pbp.dice import SeededFaces
from pbp.game import dispatch
from pbp.game.act import Occasion
from pbp.store.database import Database
from pbp.web.app import create_app
from pbp.web.keys import Keys
from pbp.web.site import Site

SIZES = (2_000, 20_000)
ROUNDS = 30
ALLOWED = 1.5
STEP = timedelta(days=1) / 10
HEROES = ("Renzo", "Valira", "Hrothgar")
TAGS = (*(f"roll Thievery D1 as={hero}" for hero in HEROES), "doom +1", "roll 2d6 secret", "doom -1", "momentum =0")
PAGES = {
    "newest": "/c/1/ledger",
    "oldest": "/c/1/ledger?before=40",
    "by character": "/c/1/ledger?character=Valira",
    "by currency": "/c/1/ledger?currency=doom",
    "by the first scene": "/c/1/ledger?scene=Scene+1",
    "by kind": "/c/1/ledger?kind=roll",
    "filters that match nothing": "/c/1/ledger?character=Valira&kind=doom",
    "chart of the whole game": "/c/1/ledger?chart=all",
    "the table's ledger": "/t/{link}/ledger",
    "the table's, filtered": "/t/{link}/ledger?character=Valira&currency=momentum",
}


class OpenSite(Site):
    needs_login = False


def played(size, folder):
    characters = [{"name": name, "player": name.lower(), "skills": {"thievery": "3|2"}} for name in HEROES]
    campaign = {"name": "Long", "system": "conan", "gm": "gm", "threads": ["1"], "characters": characters}
    forum = {"adapter": "practice", "url": "practice"}
    config = parse({"database": f"{size}.sqlite", "forums": {"main": forum}, "campaign": [campaign]}, folder)
    start = datetime.now(UTC) - size * STEP
    own = Bot(config, Database.open(config.database_url), clock=lambda: start).campaigns[0]
    game, tags, scenes = own.game, cycle(TAGS), count(1)
    game.faces = game.secret_faces = SeededFaces(size)
    with own.transaction():
        while (number := len(game.state.entries)) < size:
            tag = f"scene Scene {next(scenes)}" if number % 100 == 10 else next(tags)
            dispatch.run_text(game, Occasion(start + number * STEP, game.gm), tag)
    site = OpenSite(Keys(None), DeskSettings(), Bot(config, own.database))
    return create_app(site).test_client(), site.keys.link("Long"), own.database


def seconds(client, path):
    began = time.perf_counter()
    answer = client.get(path)
    assert answer.status_code == 200
    return time.perf_counter() - began


def main():
    with TemporaryDirectory() as folder:
        # So that neither game pays for what the process does only once.
        client, _, database = played(100, Path(folder))
        seconds(client, PAGES["newest"])
        database.close()
        games = [played(size, Path(folder)) for size in SIZES]
        print(f"{'':30}{SIZES[0]:>10,}{SIZES[1]:>10,}  ratio")
        firsts = [seconds(client, PAGES["newest"]) for client, _, _ in games]
        ratios = []
        for name, path in PAGES.items():
            rounds = [[seconds(client, path.format(link=link)) for client, link, _ in games] for _ in range(ROUNDS)]
            small, large = map(median, zip(*rounds, strict=True))
            ratios.append(large / small)
            print(f"{name:30}{small * 1000:7.1f} ms{large * 1000:7.1f} ms{ratios[-1]:7.2f}")
        print(f"{'first page, with indexing':30}{firsts[0] * 1000:7.0f} ms{firsts[1] * 1000:7.0f} ms")
        for _, _, database in games:
            database.close()
    return max(ratios) > ALLOWED


if __name__ == "__main__":
    sys.exit(main())
