import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pbp.forum.contract import Mark

THE_START = Mark(datetime(2000, 1, 1, tzinfo=UTC))
CAPTURES = Path(__file__).parents[3] / "shared" / "forums" / "data"


def needs(forum, *features):
    if missing := forum.lacks.intersection(features):
        pytest.skip(f"{forum.engine} has no {min(missing)}")


def ids(posts):
    return [str(post.id) for post in posts]


def mark(post):
    return Mark(post.created, post.id)


def last(bot, forum):
    return bot.read(forum.thread, None).posts[-1]


def failure(kind, action, *arguments):
    """The error that the action raises, which must be exactly of this class: each tells the bot another thing."""
    with pytest.raises(kind) as raised:
        action(*arguments)
    assert type(raised.value) is kind
    return raised.value


def capture(engine, name):
    if not (CAPTURES / engine).is_dir():
        pytest.skip("the captured pages are not here")
    text = (CAPTURES / engine / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else text
