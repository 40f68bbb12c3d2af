from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from pbp.bot.campaign import Campaign
from pbp.forum.contract import Source
from pbp.game import dispatch
from pbp.game.act import Occasion
from pbp.store import archive
from pbp.store.campaigns import Lease
from pbp.store.database import StoreError
from pbp.store.posts import PostRow
from tests.table import START

AWKWARD = ["a\x00b", "a\ud83db", "\udc80", "\uffff0000", "🎲'\"%s\\u0000"]


def assert_memory_is_the_database(live):
    memory = live.game.state
    entries, held = list(memory.entries), {name: dict(rows) for name, rows in memory._tables.items() if rows}
    fresh = Campaign.find(live.campaign.config, live.database)
    with fresh.reading():
        assert entries == list(fresh.game.state.entries)
        assert held == {name: rows for name, rows in fresh.game.state._tables.items() if rows}


def test_a_transaction_that_raises_is_forgotten(live):
    with pytest.raises(ZeroDivisionError), live.campaign.transaction() as store:
        assert dispatch.run_text(live.game, Occasion(START, live.game.gm), "тьма +3").entry
        live.campaign.tell_gm(store, START, [{"say": "bot.moderated"}])
        raise ZeroDivisionError
    assert (live.doom, live.notices) == (0, [])
    assert_memory_is_the_database(live)


def test_whichever_statement_or_commit_fails_memory_and_database_agree(live):
    """Each poll fails one step later than the one before, until one gets through."""
    steps = {"left": 0}

    def step(*_):
        steps["left"] -= 1
        if steps["left"] == 0:
            raise OperationalError("", None, OSError("no room"))

    for name in ("before_cursor_execute", "commit"):
        event.listen(live.database.engine, name, step)
    live.post("master", "[тьма +2] [бросок 1к20]")
    failed = 0
    while True:
        steps["left"] = failed + 1
        live.poll()
        if steps["left"] > 0:
            break
        failed += 1
        assert [each["say"] for each in live.bot.failures.values()] == ["store.failed"]
        assert_memory_is_the_database(live)
    steps["left"] = -1
    live.poll(3, minutes=10)
    assert failed > 20
    assert (live.doom, len(live.rolls), "".join(live.replies()).count("🎲")) == (2, 1, 1)


def test_a_commit_whose_answer_was_lost_is_read_back(live, monkeypatch):
    def commit(connection, commit=live.database.engine.dialect.do_commit):
        commit(connection)
        raise OperationalError("", None, OSError("connection lost"))

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(live.database.engine.dialect, "do_commit", commit)
        live.campaign.command("тьма +3", START)
    live.campaign.command("тьма +1", START)
    assert live.doom == 4
    assert_memory_is_the_database(live)


def test_a_time_without_a_zone_is_refused(live):
    with pytest.raises(StoreError, match="without a zone"), live.campaign.transaction() as store:
        store.set_lease(Lease("someone", datetime.fromisoformat("2027-01-04T12:00")))


def test_a_time_in_any_zone_comes_back_in_utc(live):
    moment = datetime(2027, 1, 4, 1, 2, 3, 456789, timezone(timedelta(hours=3)))
    with live.campaign.transaction() as store:
        store.set_lease(Lease("someone", moment))
        assert store.lease().until.isoformat() == "2027-01-03T22:02:03.456789+00:00"


def test_any_text_comes_back_as_it_was_and_is_found_by(live):
    with live.campaign.transaction() as store:
        for text in AWKWARD:
            row = store.posts.add(PostRow(text, text, START, text, text, text, text, START, {text: text}))
            store.revisions.keep(row, Source(text, "bbcode", text), START)
            assert store.posts.since(text, START) == [store.posts.newest(text, text)] == [row]
            assert store.revisions.latest(row) == Source(text, "bbcode", text)


@pytest.mark.parametrize("deliver", ["reply", "edit"])
def test_nul_and_lone_surrogates_in_posts_names_and_labels_harm_nothing(live, deliver):
    live.campaigns[0]["deliver"] = deliver
    live.restart()
    for text in AWKWARD:
        live.post("renzo", f"{text} [бросок 1к6 # {text}] [бросок {text}]")
        live.post("master", f"[сцена Рынок {text}] [тьма +1 {text}]")
        live.post(f"гость{text}", "[бросок 1к8]")
        live.forum._store(
            "main", replace(live.forum.post("main", "valira", ""), author_id=text), Source(text, "bbcode")
        )
        live.campaign.command(f"тьма +1 {text}", live.forum.now())
    live.poll(4, minutes=3)
    assert (live.bot.failures, set(live.flags)) == ({}, {"posts.stranger"})
    # In a post, a NUL ends a tag as a quote would, and the author is told that its bracket is open.
    read = len(AWKWARD) - 1
    assert "Не закрыта квадратная скобка" in "".join(post.source.text for post in live.forum.posts("main"))
    assert (live.doom, sum(entry.author == "renzo" for entry in live.rolls)) == (len(AWKWARD) + read, read)
    assert_memory_is_the_database(live)
    for reply in live.replies():
        assert "\x00" not in reply and reply.encode()
    with live.campaign.reading() as store:
        assert not store.messages.waiting() and not store.blocks.with_status("pending", "sending", "accepted")
        notices = [said for notice in store.messages.notices(100) for said in notice.phrases]
        assert all(live.campaign.wording.text(said).encode() for said in notices)
        saved = archive.read(archive.dump(store, START))
    live.bot.close()
    assert Campaign.restore(live.campaign.config, live.database, saved, START, replace=True)
    live.restart()
    assert live.doom == len(AWKWARD) + read
