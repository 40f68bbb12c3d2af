"""What a release stored must open in every later one. Each folder here is one release's, and is never edited."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pbp import config
from pbp.blocks import accounts
from pbp.blocks.wording import Wording
from pbp.bot.campaign import Campaign
from pbp.game import stars
from pbp.game.entry import net_moves
from pbp.game.posts import Memory
from pbp.store import archive
from pbp.store.database import Database

RELEASES = sorted(folder for folder in Path(__file__).parent.glob("v*") if folder.is_dir())
LATER = datetime(2028, 1, 1, tzinfo=UTC)


def described(campaign):
    with campaign.reading() as store:
        game = campaign.game
        return {
            "entries": len(game.state.entries),
            "posts": len([Memory(**post.memory) for post in store.posts.where()]),
            "blocks": len(store.blocks.where()),
            "balances": {key: game.balance(*game.account(key)) for key in net_moves(game.state.entries)},
            "conditions": {each.name: game.overview(each)["conditions"] for each in game.characters()},
            "awaited": stars.awaited_players(game),
        }


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def test_a_released_database_opens_whole_and_plays_on(release):
    settings = config.load(release / "config.toml")
    database = Database.open(settings.database_url)
    campaigns = [Campaign.find(each, database) for each in settings.campaigns]
    expected = json.loads((release / "expected.json").read_text(encoding="utf-8"))
    assert {each.config.key: described(each) for each in campaigns} == expected
    for campaign in campaigns:
        game = campaign.game
        for language in ("ru", "en"):
            for entry in game.state.entries:
                Wording(language).lines([*accounts.story(entry), *entry.notices, *accounts.movements(game, entry)])
        for tag in ("reveal", "round", f"sheet {game.heroes()[0].name}", "combat end"):
            assert campaign.command(tag, LATER).refusal is None
    database.close()


def test_a_released_backup_restores(release):
    campaign = config.load(release / "config.toml").campaigns[0]
    database = Database.throwaway()
    Campaign.restore(campaign, database, archive.read((release / "conan.pbp").read_bytes()), LATER)
    expected = json.loads((release / "expected.json").read_text(encoding="utf-8"))[campaign.key]
    # The one more entry retires the backup's dice seeds.
    assert described(Campaign.find(campaign, database)) == expected | {"entries": expected["entries"] + 1}
