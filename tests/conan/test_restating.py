"""Coming back to a roll: rerolls, fixes, bargains, secrets and undo."""

import pytest

from tests.conan.cast import HIT, MISS, fight, game, pools, refusal, track


def test_a_reroll_restates_the_test_and_no_die_is_rerolled_twice():
    table = game()
    table.ok("renzo", "[roll Thievery D2]", [5, 18])
    table.ok("renzo", "[reroll 18]", [1])
    assert pools(table) == (1, 0)
    assert refusal(table, "renzo", "[reroll 1]") == "conan.no_such_die"
    table.ok("renzo", "[reroll 5]", [17])
    assert pools(table) == (0, 0)
    assert refusal(table, "renzo", "[reroll]") == "conan.no_rerolls"


def test_a_roll_is_closed_once_its_scene_has_ended():
    table = game()
    table.ok("renzo", "[roll Thievery]", MISS)
    table.gm("[scene Street]")
    assert refusal(table, "renzo", "[reroll]") == "undo.too_late"


@pytest.mark.parametrize(("difficulty", "pool", "kept"), [(0, 6, 3), (2, 6, 1), (3, 6, 0), (4, 5, 0), (5, 5, 0)])
def test_a_fix_with_a_full_pool_moves_the_overflow_first(difficulty, pool, kept):
    table = game(momentum=5)
    table.ok("renzo", "[roll Thievery]", [1, 2])
    table.gm(f"[fix D{difficulty}]")
    assert (table.pools["momentum"], *track(table, "Renzo", "kept")) == (pool, kept)


def test_a_fix_does_not_refill_a_pool_that_others_have_spent_from():
    table = game(momentum=5)
    table.ok("renzo", "[roll Thievery]", [1, 2])
    table.ok("valira", "[spend 4 momentum]")
    table.gm("[fix focus=5]")
    assert (table.pools["momentum"], *track(table, "Renzo", "kept")) == (2, 2)


@pytest.mark.parametrize(("opening", "key"), [(0, "undo.overdrawn"), (6, "undo.rested_on")])
def test_momentum_that_was_spent_blocks_a_fix(opening, key):
    table = game(momentum=opening)
    table.ok("renzo", "[roll Thievery] [spend 3 momentum]", [1, 2])
    assert refusal(table, "master", "[fix D3]") == key


def test_overflow_given_back_by_an_undo_is_still_the_rolls():
    table = game(momentum=6)
    table.ok("renzo", "[roll Thievery] [roll Lore]", [1, 2, *HIT])
    table.gm("[undo] [fix D3]")
    assert track(table, "Renzo", "kept") == (1,)


def test_a_fix_to_another_skill_changes_which_harm_counts():
    table = game(renzo={"now": {"wounds": 2}})
    table.ok("renzo", "[roll Acrobatics]", [5, 12])
    (roll,) = table.gm("[fix Thievery]").rolls
    assert (roll["difficulty"], roll["successes"]) == (1, 2)


def test_success_at_a_cost_and_its_complications():
    table = game()
    table.ok("renzo", "[roll Thievery]", [20, 18])
    (roll,) = table.gm("[succeed complications=2]").rolls
    assert (roll["success"], roll["momentum"], roll["complications"]) == (True, 0, 3)
    table.gm("[complication doom] [complication: the lock jams] [complication doom]")
    assert pools(table) == (0, 4)
    assert refusal(table, "master", "[complication doom]") == "conan.no_complication"


def test_a_complication_that_became_doom_cannot_be_rerolled_away_or_turned_twice():
    table = game()
    table.ok("renzo", "[roll Thievery]", [20, 18])
    table.gm("[complication doom]")
    table.ok("renzo", "[reroll 18]", [5])
    assert refusal(table, "master", "[complication doom]") == "conan.no_complication"
    assert refusal(table, "renzo", "[reroll 20]") == "conan.might_not_stand"


def test_a_reroll_that_could_overdraw_the_pool_is_refused_before_its_die_is_rolled():
    table = game()
    table.ok("renzo", "[roll Thievery] [spend 2 momentum]", [1, 10])
    assert refusal(table, "renzo", "[reroll 10]") == "conan.might_not_stand"
    table.gm("[momentum +1]")
    table.ok("renzo", "[reroll 10]", [18])
    assert pools(table) == (0, 0)


def test_a_failed_die_can_be_rerolled_after_the_rolls_momentum_is_spent():
    table = game()
    table.ok("renzo", "[roll Thievery] [spend 1 momentum]", [1, 18])
    table.ok("renzo", "[reroll]", [2])
    assert pools(table) == (2, 0)


def test_a_reroll_that_could_take_back_spent_doom_names_all_that_may_be_lacking():
    table = game()
    table.ok("renzo", "[struggle Thievery vs Bandit Melee]", [*MISS, 1, 5])
    table.gm("[doom spend 3]")
    posted = table.post("renzo", "[reroll]")
    assert posted.errors == ["conan.might_not_stand"]
    assert "would fall 2 short" in posted.block


def test_a_reroll_between_heroes_is_refused_where_only_a_tie_would_overdraw():
    table = game()
    table.ok("renzo", "[struggle Thievery vs Valira Persuade] [spend 1 momentum]", [1, 18, 5, 18])
    assert refusal(table, "renzo", "[reroll 1]") == "conan.might_not_stand"


def test_neither_side_rolls_until_both_have_paid():
    table = game()
    assert refusal(table, "master", "[struggle Melee as=Renzo vs Bandit doom=1]") == "game.not_enough"
    assert refusal(table, "master", "[ambush Bandit vs all momentum=1]") == "conan.no_momentum"


def test_a_tie_is_flipped_for_one_doom():
    table = game(doom=1)
    table.ok("renzo", "[struggle Melee vs Bandit]", HIT + HIT)
    assert [roll["success"] for roll in table.gm("[flip]").rolls] == [False, True]
    assert pools(table) == (0, 0)
    assert refusal(table, "master", "[flip]") == "conan.not_a_tie"


def test_a_secret_test_pays_at_once_and_earns_when_revealed():
    table = game()
    posted = table.ok("renzo", "[roll Thievery doom=1 secret]", [1, 2, 20])
    assert pools(table) == (0, 1)
    assert "✓" in posted.gm
    assert "✓" not in posted.block + table.ok("renzo", "[reroll]", [5]).block
    table.gm("[reveal]")
    assert pools(table) == (4, 1)
    table.gm("[undo]")
    assert pools(table) == (0, 1)


def test_undoing_a_roll_takes_its_restatements_along():
    table = game(momentum=1)
    number = table.ok("renzo", "[roll Thievery momentum=1 fortune=1]", [5, 6, 18]).entry
    table.ok("renzo", "[reroll]", [1])
    table.gm(f"[undo #{number}]")
    assert (*pools(table), *track(table, "Renzo", "fortune")) == (1, 0, 3)


def test_a_miss_that_becomes_a_hit_rolls_its_damage_once():
    table = fight()
    table.ok("renzo", "[attack Bandit sword]", MISS)
    table.ok("renzo", "[reroll]", [5, 2, 2, 1, 3, 3])
    assert track(table, "Bandit") == (4, 0)
    table.gm("[fix D2]")
    assert track(table, "Bandit") == (8, 0)
    table.gm("[fix D1]")
    assert track(table, "Bandit") == (4, 0)


def test_a_miss_gives_back_the_momentum_declared_for_a_hit():
    table = fight(momentum=2)
    table.ok("renzo", "[attack Bandit sword damage=2]", [*HIT, 2, 2, 3, 3, 3])
    assert (*track(table, "Bandit"), *pools(table)) == (3, 1, 0, 0)
    table.gm("[fix D2]")
    assert (*track(table, "Bandit"), *pools(table)) == (8, 0, 2, 0)


def test_a_bargain_that_is_refused_rolls_no_damage():
    table = fight(bandit={"defend": "always"}, doom=1)
    table.ok("renzo", "[attack Bandit sword]", [*MISS, 1, 5])
    table.gm("[doom spend 2]")
    assert refusal(table, "master", "[succeed]") == "undo.overdrawn"


def test_a_flipped_parry_lets_the_blow_land():
    table = fight(renzo={"defend": "always"})
    table.gm("[attack Renzo as=Bandit]", HIT + HIT)
    table.gm("[flip]", [2, 2, 3, 3])
    assert (*track(table, "Renzo"), *pools(table)) == (7, 0, 0, 0)


def test_a_blow_that_emptied_the_track_fixes_the_blows_before_it():
    table = fight(momentum=2)
    first = table.ok("renzo", "[attack Bandit sword]", [*HIT, 2, 2, 1, 3, 3]).entry
    table.ok("valira", "[attack Bandit]", [*HIT, 2, 2, 1, 3, 3])
    assert track(table, "Bandit") == (0, 1)
    assert refusal(table, "renzo", "[spend Bonus Damage]") == "undo.rested_on"
    assert refusal(table, "renzo", "[spend Reroll Damage]") == "undo.rested_on"
    assert refusal(table, "renzo", "[reroll]") == "undo.rested_on"
    assert refusal(table, "master", f"[undo #{first}]") == "undo.rested_on"


def test_a_lesser_blow_in_between_does_not():
    table = fight(momentum=2)
    table.ok("renzo", "[attack Bandit sword]", [*HIT, 2, 2, 1, 3, 3])
    table.ok("valira", "[attack Bandit]", [*HIT, 2, 3, 3, 3, 3])
    table.ok("renzo", "[spend Bonus Damage]")
    assert track(table, "Bandit") == (2, 1)


def test_healing_fixes_the_blow_that_it_healed():
    table = game()
    number = table.gm("[damage Renzo 4]").entry
    table.ok("renzo", "[second wind vigor]")
    assert refusal(table, "master", f"[undo #{number}]") == "undo.rested_on"


def test_a_secret_attack_lands_when_revealed():
    table = fight(momentum=1)
    table.ok("renzo", "[attack Bandit sword damage=1 secret]", [*HIT, 2, 2, 1, 3, 3])
    assert (*track(table, "Bandit"), *pools(table)) == (8, 0, 1, 0)
    assert refusal(table, "renzo", "[spend Bonus Damage]") == "conanfight.spend_on_secret"
    table.gm("[reveal]")
    assert (*track(table, "Bandit"), *pools(table)) == (3, 1, 0, 0)
