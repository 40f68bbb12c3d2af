"""Posts that the bot sees after later ones: held by a moderator, or in a thread that could not be read."""

from datetime import timedelta

import pytest

from pbp.forum.errors import ForumError
from pbp.game import stars

DOWN = ForumError("bot.practice_no_post")


def judged(live):
    return [entry.kind for entry in live.game.state.entries if entry.kind in ("penalty", "miss")]


@pytest.fixture
def fight(start):
    """Renzo has been reminded, and has 20 of his 72 hours left."""
    live = start(side_threads=["chat"])
    live.post("master", "[бой кто=Ренцо]")
    live.poll(2, hours=26)
    return live


def test_a_star_seen_after_its_answer_is_answered(start):
    live = start()
    live.post("master", "[бой кто=Ренцо звезды=нет]")
    release = live.hold(live.post("master", "[раунд]"))
    live.post("renzo", "Бью!")
    live.poll()
    release()
    live.poll(4, hours=25)
    assert (judged(live), stars.awaited_players(live.game)) == ([], [])


def test_a_star_from_an_unreadable_thread_is_answered_by_what_was_posted_meanwhile(start):
    live = start(side_threads=["chat"])
    live.post("master", "[бой кто=Ренцо звезды=нет]")
    live.forum.unreadable["chat"] = DOWN
    live.post("master", "[звезда Ренцо]", "chat")
    live.post("renzo", "Бью!")
    live.poll()
    live.forum.unreadable.clear()
    live.poll(4, hours=25)
    assert judged(live) == []


@pytest.mark.parametrize(("tag", "doom"), [("[бой конец]", 0), ("[снять звезду Ренцо]", 0), ("[раунд]", 1)])
def test_the_gms_post_meets_the_clock_as_it_then_stood(fight, tag, doom):
    fight.forum.unreadable["main"] = DOWN
    fight.post("master", tag)
    fight.forum.advance(timedelta(hours=21))
    fight.post("valira", "Ау?", "chat")
    fight.poll()
    fight.forum.unreadable.clear()
    fight.poll(8, hours=12)
    assert (fight.doom, len(judged(fight))) == (doom, doom)


def test_an_end_of_combat_seen_late_refunds_though_a_late_post_has_cleared_the_star(fight):
    release = fight.hold(fight.post("master", "[бой конец]"))
    fight.poll(2, hours=11)
    fight.post("renzo", "Простите, бью!")
    fight.poll()
    assert (fight.doom, stars.awaited_players(fight.game)) == (1, [])
    release()
    fight.poll(hours=1)
    assert fight.doom == 0


def test_a_turn_seen_late_does_not_end_a_later_delegation(fight):
    fight.forum.unreadable["main"] = DOWN
    fight.post("renzo", "Бью!")
    fight.post("master", "[раунд]")
    fight.post("renzo", "[делегирую мастеру: стою]", "chat")
    fight.poll()
    fight.forum.unreadable.clear()
    fight.poll(8, hours=12)
    assert judged(fight) == []


@pytest.mark.parametrize("tag", ["[делегирую мастеру: стою]", "[отсутствую 9д]"])
def test_what_was_posted_before_the_star_and_seen_late_refunds(start, tag):
    live = start()
    release = live.hold(live.post("renzo", tag))
    live.post("master", "[бой кто=Ренцо]")
    live.poll(3, hours=25)
    assert live.doom == 1
    release()
    live.poll(hours=1)
    assert live.doom == 0


def test_a_timely_post_refunds_though_it_is_older_than_the_sweep_reaches(start):
    live = start()
    live.post("master", "[бой кто=Ренцо]")
    release = live.hold(live.post("renzo", "Бью!"))
    live.post("valira", "Жду.")
    live.poll(8, hours=25)
    assert live.doom == 1
    release()
    live.poll(hours=1)
    assert live.doom == 0


def test_a_delegation_corrected_at_an_unknown_time_leaves_the_penalty_to_the_gm(fight):
    post = fight.post("renzo", "[делегирую мастеру]", "chat")
    fight.poll()
    fight.forum.rewrite("chat", post, "[делегирую мастеру: стою]")
    fight.poll(hours=21)
    assert (fight.doom, judged(fight)) == (0, ["miss"])


def test_a_suspended_judgement_does_not_read_back_at_every_poll(fight):
    fight.post("valira", "Жду.")
    fight.forum.unreadable["chat"] = DOWN
    fight.poll(2, hours=11)
    fight.forum.calls.clear()
    fight.poll(5)
    assert fight.forum.calls == ["read", "read"] * 5
