"""Real processes on one PostgreSQL. The store's own tests run on it too: see tests/store."""

import signal

import pytest

from .process import Installation, until

pytestmark = pytest.mark.real


def holders(postgres, url):
    """The process that holds each campaign, by its id."""
    if not postgres.run(url, "SELECT to_regclass('campaigns')")[0][0]:
        return []
    rows = postgres.run(url, "SELECT holder FROM campaigns ORDER BY id")
    return [holder and int(holder.split()[-2]) for (holder,) in rows]


def play(game, turn):
    for topic in game.topics:
        game.post("alice", f"[бросок 1к20 # ход {turn}]", topic)
    for topic in game.topics:
        game.shows("🎲", turn, topic)


def test_two_processes_share_the_campaigns_and_stand_in_for_each_other(flaskbb, postgres, tmp_path):
    url = postgres.new_database()
    game = Installation(tmp_path, flaskbb, campaigns=2, database=url, sweep="1h")
    with game.running() as first, game.running() as second:
        until(lambda: set(holders(postgres, url)) == {first.pid, second.pid})
        until(lambda: postgres.run(url, "SELECT count(read_at) FROM threads") == [(2,)])
        play(game, 1)

        postgres.stop()
        until(lambda: "Ошибка базы данных" in game.log())
        postgres.start()
        play(game, 2)

        # A frozen process is waited for until its lease and any transaction of its own run out, which takes minutes.
        first.send_signal(signal.SIGSTOP)
        postgres.run(
            url,
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND state = 'idle in transaction'",
        )
        postgres.run(url, "UPDATE campaigns SET held_until = '2000-01-01'")
        play(game, 3)
        assert holders(postgres, url) == [second.pid] * 2
        first.send_signal(signal.SIGCONT)
        until(lambda: set(holders(postgres, url)) == {first.pid, second.pid})
        play(game, 4)

        second.kill()
        second.wait()
        play(game, 5)
        assert holders(postgres, url) == [first.pid] * 2
        first.terminate()
        assert first.wait(60) == 0

    assert holders(postgres, url) == [None, None]
    assert sorted(entry["label"] for entry in game.ledger() if "rolls" in entry) == sorted(
        f"ход {turn}" for turn in range(1, 6) for _ in game.topics
    )
    assert [game.thread(topic).count("🎲") for topic in game.topics] == [5, 5]
    assert game.log().count("Бот запущен") == 2
    assert "Traceback" not in game.log() and "duplicate" not in game.log()
    assert postgres.password not in game.log()
