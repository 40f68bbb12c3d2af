"""Waiting attacks, standing orders and the three reactions."""

import pytest

from tests.conan.cast import HIT, MISS, fight, game, pools, refusal, track
from tests.table import Table

SWING = "[attack Renzo as=Bandit]"
FOUR = [2, 2, 3, 3]


def test_an_attack_waits_apart_from_the_turn():
    table = fight()
    assert table.gm(SWING).rolls == []
    table.ok("renzo", "[take]", HIT + FOUR)
    assert (*track(table, "Renzo"), table.stars) == (7, 0, ["renzo", "valira"])


def test_a_waiting_attack_is_paid_for_at_once():
    table = fight(doom=1)
    table.gm("[attack Renzo as=Bandit doom=1]")
    assert pools(table) == (0, 0)
    table.ok("renzo", "[defend fortune=1]", [5, 6, 18, 5, 18])
    assert (*pools(table), *track(table, "Renzo", "vigor", "fortune")) == (1, 1, 10, 2)


def test_reactions_cost_one_two_three_and_start_again_each_round():
    table = fight(renzo={"defend": "always"})
    table.gm(SWING * 3, (MISS + HIT) * 3)
    assert pools(table) == (0, 6)
    table.gm(f"[round] {SWING}", MISS + HIT)
    assert pools(table) == (0, 7)


def test_undoing_an_earlier_reaction_lowers_the_next_price():
    table = fight(renzo={"defend": "always"})
    first, _ = table.gm(SWING * 2, (MISS + HIT) * 2).entries
    assert "next reaction 2 Doom" in table.gm(f"[undo #{first}] [battle]").block


def test_an_order_stops_at_its_limit():
    table = fight()
    table.ok("renzo", "[orders defend=always max_doom=1]")
    table.gm(SWING * 2, MISS + HIT + HIT + FOUR)
    assert (*pools(table), *track(table, "Renzo")) == (0, 1, 7, 0)


@pytest.mark.parametrize(("answer", "rolls", "doom"), [("defend", 2, 1), ("take", 1, 0)])
def test_else_answers_after_a_day(answer, rolls, doom):
    table = fight(table=Table)
    table.ok("renzo", f"[orders else={answer}]")
    table.gm("[attack Renzo as=Bandit D5]")
    assert table.wait(23) == ""
    table.wait(25)
    (entry,) = [each for each in table.game.state.entries if each.kind == "reaction"]
    assert len(entry.rolls) == rolls
    assert table.pools["doom"] == doom


@pytest.mark.parametrize(("doom", "dice", "left"), [(1, MISS + HIT, 0), (0, MISS, 0)])
def test_an_npc_reacts_only_with_doom_to_pay(doom, dice, left):
    table = fight(bandit={"defend": "always"}, doom=doom)
    table.ok("renzo", "[attack Bandit sword]", dice)
    assert pools(table) == (0, left)


@pytest.mark.parametrize(
    ("attack", "skill"),
    [("attack Bandit", "Acrobatics"), ("attack Bandit unarmed", "Parry"), ("threaten Bandit", "Discipline")],
)
def test_the_kind_of_attack_chooses_the_defence(attack, skill):
    table = fight(bandit={"defend": "always"}, doom=1)
    assert f"Bandit · {skill}" in table.ok("valira", f"[{attack}]", MISS * 2).block


def test_nobody_reacts_to_what_they_do_not_see():
    table = fight(renzo={"defend": "always", "shield": 2})
    table.gm("[attack Renzo as=Bandit surprise]", HIT + FOUR)
    assert (*pools(table), *track(table, "Renzo")) == (0, 0, 7, 0)


@pytest.mark.parametrize(
    ("dice", "renzo", "valira"),
    [([*HIT, 5, 6], 10, 8), ([5, 6, 5, 6, *FOUR], 7, 8), ([*HIT, *HIT, *FOUR], 10, 4)],
)
def test_protect_at_difficulty_two(dice, renzo, valira):
    table = fight()
    table.gm("[attack Valira as=Bandit]")
    assert table.ok("renzo", "[protect Valira]", dice).rolls[1]["difficulty"] == 2
    assert track(table, "Renzo", "vigor") + track(table, "Valira", "vigor") == (renzo, valira)


def test_retaliate_is_a_melee_attack_outside_the_turn():
    table = fight(momentum=1)
    table.ok("renzo", "[retaliate Bandit sword] [spend Bonus Damage]", [*HIT, 2, 2, 3, 3, 3])
    assert (*pools(table), *track(table, "Bandit"), table.stars) == (0, 1, 4, 0, ["renzo", "valira"])
    assert refusal(table, "valira", "[retaliate Bandit bow]") == "conanfight.melee_only"


def test_staggered_pays_doom_to_act_and_fortune_to_react():
    table = fight("[condition Renzo +poisoned]", renzo={"now": {"fortune": 1}, "defend": "always"})
    assert track(table, "Renzo", "conditions") == (["poisoned", "staggered"],)
    table.ok("renzo", "[attack Bandit sword]", MISS)
    table.gm(SWING * 2, MISS + HIT + MISS)
    assert (*pools(table), *track(table, "Renzo", "fortune")) == (0, 2, 0)


def test_an_attack_goes_with_its_fallen_attacker():
    table = game(bandit={"rank": "minion"})
    table.gm(f"[combat stars=none] {SWING} [damage Bandit 6]")
    assert table.stars == []
    assert refusal(table, "renzo", "[attack Bandit sword]") == "conanfight.is_out"
