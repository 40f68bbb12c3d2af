from datetime import timedelta

import pytest

from tests.table import START, Table

DOG = {"name": "Пёс", "player": "renzo"}


@pytest.fixture
def fight():
    """Round 1 at hour 0, with only Renzo still to post."""
    table = Table()
    table.gm("[бой]", hours=0)
    table.ok("valira", "Жду.", hours=1)
    return table


def doom_at(table, hours):
    table.wait(hours)
    return table.pools["doom"]


@pytest.mark.parametrize("text", ["[приказ самозащита=всегда]", "[сводка] [orders else=defend]", "[raise Brawn]"])
def test_a_post_of_orders_or_bookkeeping_is_a_post_like_any_other(fight, text):
    fight.gm("[xp Renzo +900]")
    fight.ok("renzo", text, hours=2)
    assert (doom_at(fight, 80), fight.stars) == (0, [])


@pytest.mark.parametrize(("extra", "hours"), [("2d", [48, 66, 96, 114]), ("12h", [48, 66, 78]), ("1h", [48, 66])])
def test_an_extension_brings_the_reminders_that_lie_ahead_again(fight, extra, hours):
    fight.gm(f"[extend Renzo {extra}]", hours=70)
    fight.wait(130)
    assert [each["at"] for each in fight.summary["reminders"]] == [
        (START + timedelta(hours=each)).isoformat() for each in hours
    ]


def test_a_star_repeated_in_a_side_thread_is_answered_in_any_game_thread(fight):
    fight.gm("[звезда Ренцо]", hours=2, thread="chat", ooc=True)
    fight.ok("renzo", "Я тут.", hours=3, thread="alley")
    assert (doom_at(fight, 80), fight.stars) == (0, [])


def test_nobody_is_judged_until_ten_minutes_past(fight):
    assert doom_at(fight, 72 + 9 / 60) == 0
    assert doom_at(fight, 72 + 10 / 60) == 1


def test_a_miss_survives_a_new_round_inside_the_ten_minutes(fight):
    fight.gm("[раунд]", hours=72.05)
    assert doom_at(fight, 73) == 1
    assert fight.stars == ["renzo", "valira"]


def test_reminders_give_the_deadline_in_the_campaigns_zone():
    table = Table(timezone="Europe/Moscow", reminders=["1d", 2])
    table.gm("[звезда Ренцо]", hours=0)
    assert "чт 7 янв., 15:00 МСК, через 24 часа" in table.wait(49)
    assert table.wait(69) == ""
    assert "через 2 часа" in table.wait(71)


@pytest.mark.parametrize("text", ["Успел.", "[делегирую мастеру: стою]", "[отсутствую 5д]"])
def test_what_was_posted_in_time_and_seen_late_refunds(fight, text):
    assert doom_at(fight, 80) == 1
    assert "Штраф" in fight.ok("renzo", text, hours=70).block
    assert doom_at(fight, 100) == 0
    assert len(fight.summary["penalties"]) == 1


def test_an_extension_made_in_time_and_seen_late_refunds(fight):
    assert doom_at(fight, 80) == 1
    fight.gm("[продлить Ренцо 2д]", hours=70)
    assert doom_at(fight, 100) == 0


def test_a_post_seen_late_does_not_answer_a_newer_star(fight):
    fight.gm("[раунд]", hours=80)
    fight.ok("renzo", "Успел.", hours=70)
    assert (fight.pools["doom"], fight.stars) == (0, ["renzo", "valira"])


def test_a_spent_penalty_is_refunded_as_far_as_the_pool_goes(fight):
    fight.gm("[тьма -1]", hours=80)
    assert "возвращено не всё" in fight.gm("[простить Ренцо]").block
    assert fight.pools["doom"] == 0


def test_an_undone_penalty_is_neither_charged_nor_refunded_again(fight):
    fight.gm("[отмена] [тьма +3]", hours=80)
    fight.gm("[простить Ренцо]", hours=90)
    assert doom_at(fight, 300) == 3


def test_an_excuse_after_a_late_post_still_refunds(fight):
    fight.ok("renzo", "Опоздал.", hours=80)
    fight.gm("[простить Ренцо]")
    assert fight.pools["doom"] == 0
    assert fight.post("master", "[простить Ренцо]").errors == ["stars.none"]


def test_an_extension_after_the_charge_brings_no_second_penalty(fight):
    fight.gm("[продлить Ренцо 1д]", hours=80)
    assert doom_at(fight, 300) == 1


def test_an_extension_before_the_charge_prevents_it(fight):
    fight.gm("[extend renzo 1d 12h]", hours=72.1)
    assert doom_at(fight, 108) == 0
    assert doom_at(fight, 109) == 1


def test_a_last_post_that_grew_makes_the_penalty_a_request():
    table = Table()
    table.ok("renzo", "Жду.", hours=0, id="a")
    table.gm("[бой кто=Ренцо]", hours=1)
    table.ok("renzo", "Жду. [hr] А теперь бью!", hours=5, id="a")
    assert "дописан после звезды" in table.wait(80)
    assert (table.pools["doom"], table.stars) == (0, ["renzo"])
    table.gm("[отклонить]")
    assert doom_at(table, 200) == 0


def test_an_edit_is_not_a_turn():
    table = Table()
    table.ok("renzo", "Жду здесь.", hours=0, id="a")
    table.gm("[бой кто=Ренцо]", hours=1)
    table.ok("renzo", "Жду тут.", hours=5, id="a")
    assert doom_at(table, 80) == 1


def test_correcting_a_refused_tag_completes_the_turn(fight):
    fight.post("renzo", "Режу! [бросок Варовсво]", id="a")
    assert fight.stars == ["renzo"]
    fight.ok("renzo", "Режу! [бросок Воровство]", [9, 18], id="a", hours=90)
    assert (fight.stars, fight.pools["doom"]) == ([], 0)


def test_a_refused_post_covers_one_star_only(fight):
    fight.post("renzo", "[бросок Варовсво]")
    fight.gm("[раунд звезды=нет] [звезда Ренцо]", hours=10)
    assert doom_at(fight, 83) == 1


def test_a_delegation_covers_one_star(fight):
    fight.ok("renzo", "[делегирую Валире: прикрываю]", hours=2)
    assert fight.stars == ["valira"]
    assert "Тезисы: прикрываю" in fight.wait(49)
    assert fight.summary["reminders"][0]["player"] == "valira"
    fight.gm("[раунд]", hours=80)
    assert fight.post("valira", "[пас за=Ренцо] [пас]").errors == ["game.not_yours"]
    assert doom_at(fight, 160) == 1


@pytest.mark.parametrize("text", ["[delegate GM until=combat: holds]", "[делегирую мастеру: держит дверь, до=бой]"])
def test_a_delegation_may_cover_the_fight(fight, text):
    fight.ok("renzo", text, hours=2)
    fight.gm("[pass as=Renzo]", hours=3)
    assert fight.stars == []
    fight.gm("[round stars=none] [star Renzo]", hours=4)
    fight.gm("[combat end] [combat who=Renzo]", hours=100)
    assert doom_at(fight, 171) == 0
    assert doom_at(fight, 173) == 1


def test_a_delegation_made_with_the_turn_is_for_the_next_star(fight):
    fight.ok("renzo", "Бью и уезжаю. [делегирую мастеру: отступаю]", hours=2)
    fight.gm("[звезда Ренцо]", hours=3)
    assert doom_at(fight, 100) == 0


def test_a_delegation_can_be_taken_back(fight):
    fight.ok("renzo", "[делегирую Валире: стою] [делегирую отмена]", hours=2)
    assert doom_at(fight, 80) == 1


def test_a_delegates_own_post_leaves_the_delegated_star(fight):
    fight.ok("renzo", "[делегирую Валире: стою]")
    fight.ok("valira", "Только за себя.")
    assert fight.stars == ["valira"]


def test_a_gms_roll_for_a_hero_is_not_their_turn(fight):
    fight.gm("[roll Observation as=Renzo secret]", [3, 4])
    assert fight.stars == ["renzo"]


@pytest.mark.parametrize("day", ["09.01", "2027-01-09", "9 января", "9-го янв. 2027", "Jan 9", "January 9th, 2027"])
def test_an_absence_until_a_date_includes_that_day(fight, day):
    fight.ok("renzo", f"[отсутствую до {day}]", hours=12)
    # Away from 5 January 00:00 to 10 January 00:00, with 60 hours still to run.
    assert doom_at(fight, 12 + 120 + 60) == 0
    assert doom_at(fight, 12 + 120 + 61) == 1


@pytest.mark.parametrize(("length", "hours"), [("неделю", 168), ("на сутки", 24), ("for a week", 168)])
def test_an_absence_of_one_unit_needs_no_number(fight, length, hours):
    fight.ok("renzo", f"[away {length}]", hours=12)
    assert (doom_at(fight, 72 + hours), doom_at(fight, 73 + hours)) == (0, 1)


@pytest.mark.parametrize("end", ["", "400d", "-2d", "until 31.02", "until 02.01", "до 30 февраля", "через неделю"])
def test_an_absence_needs_a_sensible_end(fight, end):
    assert len(fight.post("renzo", f"[away {end}]").errors) == 1


def test_a_denied_absence_stops_nothing(fight):
    fight.ok("renzo", "[away 5d]", hours=2)
    fight.gm("[deny]", hours=3)
    assert doom_at(fight, 73) == 1


def test_an_absence_denied_after_the_deadline_leaves_the_penalty_to_the_gm(fight):
    fight.ok("renzo", "[away 5d]", hours=2)
    fight.gm("[deny]", hours=80)
    assert "напоминания не были отправлены" in fight.wait(81)
    assert fight.pools["doom"] == 0


def test_a_pause_and_an_absence_that_overlap_count_once(fight):
    fight.ok("renzo", "[away 2d]", hours=10)
    assert "Пауза" in fight.gm("[пауза]", hours=34).block
    assert "Пауза" in fight.gm("Ещё нет.", hours=40).block
    assert "Пауза" not in fight.gm("[продолжить]", hours=82).block.replace("Пауза снята", "")
    assert doom_at(fight, 144) == 0
    assert doom_at(fight, 145) == 1


def test_two_misses_running_offer_the_autopilot(fight):
    assert "автопилот" not in fight.wait(80)
    fight.gm("[звезда Ренцо]")
    assert "[автопилот Ренцо]" in fight.wait(160)
    fight.gm("[автопилот Ренцо] [раунд]")
    assert fight.stars == ["valira"]
    fight.ok("renzo", "Я вернулся.")
    fight.gm("[раунд]")
    assert fight.stars == ["renzo", "valira"]


def test_the_gm_is_told_of_the_last_post(fight):
    assert "Все отписались" in fight.ok("renzo", "Бью.").gm


def test_a_star_from_a_side_thread_is_answered_in_any_game_thread():
    table = Table()
    table.gm("[star Renzo]", thread="chat", ooc=True)
    table.ok("renzo", "Скоро.", thread="chat", ooc=True)
    assert table.stars == ["renzo"]
    table.ok("renzo", "Иду.", thread="alley")
    assert table.stars == []


def test_a_fight_started_from_a_side_thread_is_in_the_heroes_scene():
    table = Table()
    table.gm("[scene Alley]", thread="alley")
    table.gm("[combat]", thread="chat", ooc=True)
    assert list(table.game.fights()) == ["alley"]


def test_a_hero_who_leaves_the_fight_is_not_late_for_it(fight):
    fight.gm("[сцена Крыша кто=Ренцо]", thread="roof", hours=2)
    assert doom_at(fight, 100) == 0


def test_unstarring_one_character_leaves_the_players_other():
    table = Table(extra=[DOG])
    table.gm("[star Ренцо, Пса] [unstar Ренцо]")
    assert table.stars == ["renzo"]
    table.gm("[снять звезду Пса]")
    assert table.stars == []


def test_a_gm_who_also_plays_is_awaited_after_their_own_round():
    table = Table(extra=[{"name": "Конан", "player": "master"}])
    table.gm("[бой кто=Конан]")
    assert table.stars == ["master"]
    table.gm("Конан рубит.")
    assert table.stars == []


def test_manual_delivery_asks_before_it_charges():
    table = Table(deliver="manual")
    table.gm("[бой кто=Ренцо]", hours=0)
    assert doom_at(table, 80) == 0
    table.gm("[одобрить]")
    assert table.pools["doom"] == 1
