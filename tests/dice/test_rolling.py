from collections import Counter

import pytest

from pbp.dice import ScriptedFaces, ScriptError, SeededFaces, SystemFaces, parse
from pbp.phrase import Refusal


@pytest.mark.parametrize(
    ("text", "faces", "total", "shown"),
    [
        ("2к6−1", [3, 4], 6, "(3, 4) − 1"),
        ("4d6kh3", [1, 5, 6, 2], 13, "(1✗, 5, 6, 2)"),
        ("4d6dh1dl1", [3, 3, 3, 3], 6, "(3✗, 3, 3, 3✗)"),
        ("2d6kh5", [1, 2], 3, "(1, 2)"),
        ("2d6dl5", [1, 2], 0, "(1✗, 2✗)"),
        ("1d20+5 adv", [4, 17], 22, "(4✗, 17) + 5"),
        ("1d20 dis", [4, 17], 4, "(4, 17✗)"),
        ("1d6!", [6, 6, 2], 14, "(6!, 6!, 2)"),
        ("2d6e5", [5, 6, 1], 12, "(5!, 6, 1)"),
        ("2d6!kh2", [6, 2, 3], 9, "(6!, 2✗, 3)"),
        ("2d6rr1", [1, 4, 1, 5], 9, "(1→1→5, 4)"),
        ("1d6ro<3", [1, 2], 2, "(1→2)"),
        ("1d6rr1!", [6, 1, 3], 9, "(6!, 1→3)"),
        ("3d6mi2ma5", [1, 3, 6], 10, "(1↑2, 3, 6↓5)"),
        ("5d10>=7", [7, 10, 6, 1, 8], 3, "(7✓, 10✓, 6, 1, 8✓)"),
        ("2d10!>7+1", [10, 7, 8], 3, "(10!✓, 7, 8✓) + 1"),
        ("2*1d4+3*2", [3], 12, "2 × (3) + 3 × 2"),
        ("(1d4-8)/2", [1], -4, "((1) − 8) / 2"),
        ("1d6[cold-iron]-1d4", [2, 3], -1, "(2) [cold-iron] − (3)"),
        ("0d6", [], 0, "(0)"),
        ("d%", [100], 100, "(100)"),
    ],
)
def test_a_roll(text, faces, total, shown):
    script = ScriptedFaces(faces)
    [result] = parse(text).roll(script)
    assert (result.total, result.faces, result.shown, script.left) == (total, faces, shown, 0)


def test_fate_dice_are_drawn_as_d3():
    [result] = parse("4dF").roll(ScriptedFaces([1, 2, 3, 3]))
    assert (result.total, result.faces, result.shown) == (1, [-1, 0, 1, 1], "(−1, 0, 1, 1)")


def test_each_repeat_has_its_own_result():
    results = parse("2x 1d6!+1").roll(ScriptedFaces([6, 1, 3]))
    assert [(r.total, r.faces, r.shown) for r in results] == [(8, [6, 1], "(6!, 1) + 1"), (4, [3], "(3) + 1")]


def test_repeats_share_one_budget_of_draws():
    script = ScriptedFaces(([6] * 600 + [1]) * 2)
    with pytest.raises(Refusal, match="too_many_dice"):
        parse("2x 1d6!").roll(script)
    assert script.left == 1202 - 1000


def test_doubling_doubles_the_dice_alone():
    assert parse("1d8+3+2d6ro1[fire]").doubled().text == "2d8+3+4d6ro1[fire]"
    assert parse("2*2d6kh1").doubled().text == "2*(2d6kh1+2d6kh1)"
    assert parse("5").doubled().text == "5"
    with pytest.raises(Refusal, match="too_many_dice"):
        parse("501d6").doubled()


@pytest.mark.parametrize(("faces", "message"), [([1], "too few"), ([1, 7], "no such face"), ([0, 1], "no such face")])
def test_a_script_that_does_not_fit(faces, message):
    with pytest.raises(ScriptError, match=message):
        parse("2d6").roll(ScriptedFaces(faces))


def test_a_seed_gives_the_same_fair_faces():
    first, second = (parse("600d6").roll(SeededFaces(7))[0].faces for _ in range(2))
    assert first == second
    assert all(70 < Counter(first)[face] < 130 for face in range(1, 7))


def test_system_faces_cover_the_die():
    assert set(parse("1000d6").roll(SystemFaces())[0].faces) == set(range(1, 7))
