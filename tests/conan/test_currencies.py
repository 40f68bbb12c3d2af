"""Momentum, Doom, Fortune and experience."""

import pytest

from tests.conan.cast import HIT, game, pools, refusal, track


def test_overflow_is_kept_for_its_roller_and_spent_first():
    table = game(momentum=5)
    assert "[spend 2 momentum" in table.ok("renzo", "[roll Thievery]", [1, 2]).block
    table.ok("valira", "[spend 1 momentum: a question]")
    table.ok("renzo", "[spend 3 momentum: unseen]")
    assert (table.pools["momentum"], *track(table, "Renzo", "kept")) == (4, 0)


@pytest.mark.parametrize(
    ("author", "text", "dice", "left"),
    [
        ("renzo", "[roll Lore]", HIT, 0),
        ("master", "[scene Street]", [], 0),
        ("renzo", "[assist Valira Lore]", [5], 3),
        ("valira", "[roll Lore]", HIT, 3),
    ],
)
def test_what_burns_kept_momentum(author, text, dice, left):
    table = game(momentum=6)
    table.ok("renzo", "[roll Thievery]", [1, 2])
    table.ok(author, text, dice)
    assert track(table, "Renzo", "kept") == (left,)


@pytest.mark.parametrize(
    ("tags", "left"),
    [
        ("[scene A]", 5),
        ("[scene A] [scene B]", 4),
        ("[combat]", 6),
        ("[combat] [round]", 5),
        ("[combat] [combat end] [scene A]", 5),
        ("[combat] [combat end] [roll Lore as=Renzo D0 noroll] [scene A]", 4),
    ],
)
def test_the_pool_cools(tags, left):
    table = game(momentum=6)
    table.gm(tags)
    assert pools(table) == (left, 0)


def test_a_scene_ending_elsewhere_is_free_during_a_fight():
    table = game(momentum=6)
    table.gm("[combat who=Renzo]")
    table.gm("[scene Inn who=Valira] [scene Street who=Valira doom=2]", thread="inn")
    assert pools(table) == (6, 2)


@pytest.mark.parametrize(
    ("tag", "momentum", "doom", "fortune"),
    [
        ("spend 2 momentum: why", 2, 0, 3),
        ("трата 2 Момента на рывок", 2, 0, 3),
        ("spend 2 momentum pay=doom: why", 4, 2, 3),
        ("spend 3 momentum doom=1", 2, 1, 3),
        ("spend 2 points of momentum", 2, 0, 3),
        ("трата 1 очко Удачи", 4, 0, 2),
        ("трата 1 Удача: зачем", 4, 0, 2),
        ("spend Create Opportunity x2", 2, 0, 3),
        ("spend Create Obstacle pay=doom", 4, 2, 3),
        ("трата Получить информацию 3", 1, 0, 3),
        ("spend Improve Quality of Success 2", 2, 0, 3),
        ("spend Increase Scope of Success", 3, 0, 3),
        ("spend Reduce Time Required", 3, 0, 3),
        ("spend Influence the Story 2: a rope", 4, 0, 1),
        ("spend Extra Action", 4, 0, 2),
        ("trade", 4, 1, 4),
    ],
)
def test_a_heros_spends(tag, momentum, doom, fortune):
    table = game(momentum=4)
    table.ok("renzo", f"[{tag}]")
    assert (*pools(table), *track(table, "Renzo", "fortune")) == (momentum, doom, fortune)


@pytest.mark.parametrize(
    ("tag", "key"),
    [
        ("spend 5 momentum", "conan.no_momentum"),
        ("spend 4 fortune", "game.not_enough"),
        ("spend Obtain Information pay=doom", "conan.not_immediate"),
        ("spend 1 fortune Obtain Information", "conan.wrong_currency"),
        ("spend 3 Create Obstacle", "conan.price_repeatable"),
        ("spend Create Obstacle x4 pay=doom", "conan.obstacle_too_high"),
        ("spend Create Opportunity x4", "conan.too_many_dice"),
        ("spend 2 momentum x0", "tags.out_of_range"),
        ("spend Complication", "game.gm_only"),
        ("doom -1", "game.gm_only"),
        ("second wind vigor", "conan.track_full"),
        ("raise Brawn", "game.not_enough"),
    ],
)
def test_refused(tag, key):
    assert refusal(game(momentum=4, doom=4), "renzo", f"[{tag}]") == key


def test_dice_and_obstacles_bought_ahead_serve_one_test():
    table = game(momentum=6, doom=2)
    table.ok("renzo", "[spend Create Opportunity] [spend Bonus Die] [spend Create Obstacle x2 Bandit]")
    table.gm("[doom spend Create Obstacle]")
    first, second = table.ok("renzo", "[roll Lore] [roll Lore]", [17, 17, 17, 17, 17]).rolls
    assert [(roll["difficulty"], roll["successes"]) for roll in (first, second)] == [(2, 1), (1, 0)]
    assert table.gm("[roll Melee as=Bandit]", HIT).rolls[0]["difficulty"] == 3
    assert pools(table) == (1, 0)


def test_fortune_stops_at_five_and_is_refreshed():
    table = game(valira={"fortune": 2})
    table.gm("[fortune all +3 for daring]")
    assert track(table, "Renzo", "fortune") == (5,)
    assert refusal(table, "renzo", "[trade]") == "conan.fortune_full"
    table.gm("[fortune refresh]")
    assert track(table, "Renzo", "fortune") + track(table, "Valira", "fortune") == (3, 2)


def test_adjustments():
    table = game(momentum=2)
    table.gm("[doom +3 why] [momentum =4] [momentum -1]")
    assert pools(table) == (3, 3)
    assert refusal(table, "master", "[doom -4]") == "game.not_enough"


def test_raising_an_attribute_costs_a_hundred_times_its_new_value():
    table = game(renzo={"attributes": {"brawn": 9, "awareness": 12, "agility": 14}})
    table.gm("[xp all +2400]")
    assert "Ancient Bloodline" in table.ok("renzo", "[raise Brawn] [raise Awareness]").block
    assert track(table, "Renzo", "xp", "vigor") == (100, 11)
    assert refusal(table, "renzo", "[raise Agility]") == "conan.attribute_at_most"


def test_the_end_of_an_adventure():
    table = game()
    table.gm("[combat]")
    table.ok("renzo", "[roll Thievery fortune=1]", [5, 20])
    block = table.gm("[end adventure]").block
    assert "Renzo: 1 test, 1 passed, 1 Complication" in block
    assert (table.stars, table.game.fights(), *track(table, "Renzo", "fortune")) == ([], {}, 3)
