from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import Die, d

from pbp.dice import parse
from pbp.dice.odds import odds
from pbp.phrase import Refusal


class Undrawn(Exception):
    pass


class Path:
    """Hands out the given faces, then stops the roll to say which die comes next."""

    def __init__(self, faces):
        self._faces = iter(faces)

    def roll(self, sides):
        for face in self._faces:
            return face
        raise Undrawn(sides)


def rolled_every_way(text, negligible=0):
    """The chance of each total, from the real roller run down every sequence of faces."""
    chances, paths = Counter(), [((), Fraction(1))]
    while paths:
        faces, chance = paths.pop()
        try:
            chances[parse(text).roll(Path(faces))[0].total] += chance
        except Undrawn as undrawn:
            [sides] = undrawn.args
            if chance > negligible:
                paths += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("2d6+3", 2 @ d(6) + 3),
        ("4d6kh3", d(6).highest(4, 3)),
        ("4d4ph1pl1", d(4).middle(4, 2)),
        ("1d20+5 dis", d(20).lowest(2, 1) + 5),
        ("4dF", 4 @ Die([-1, 0, 1])),
        ("2d6ro<3", 2 @ d(6).reroll([1, 2], depth=1)),
        ("1d6ro<7", d(6)),
        ("2d6mi2ma5", 2 @ d(6).clip(2, 5)),
        ("3d10>=7", 3 @ d(10).map(lambda face: int(face >= 7))),
        ("(1d8-5)/1d3*-1d2", (d(8) - 5) // d(3) * -d(2)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rolls_and_odds_agree_with_icepool(text, oracle):
    assert rolled_every_way(text) == {total: oracle.probability(total) for total in oracle}
    found = odds(parse(text))
    assert (found.mean, found.low, found.high) == (oracle.mean(), oracle.min_outcome(), oracle.max_outcome())
    assert not found.cut_off


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("2d6!", 2 @ d(6).explode(depth=20)),
        ("2d6rr1", 2 @ d(6).reroll([1], depth="inf")),
        ("1d8rr1e>=7", d(8).reroll([1], depth="inf").explode([7, 8], depth=20)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_open_ended_rolls_agree_with_icepool(text, oracle):
    rolled, found = rolled_every_way(text, negligible=1e-6), odds(parse(text))
    for total in range(25):
        assert float(rolled[total]) == pytest.approx(float(oracle.probability(total)), abs=2e-3)
        assert float(found.at_least(total)) == pytest.approx(float(oracle.probability(">=", total)), abs=1e-5)


groups = st.tuples(
    st.sampled_from(["0d4", "1d4", "2d3", "3d2", "2dF"]),
    st.sampled_from(["", "ro1", "ro>=2", "ro<9"]),
    st.sampled_from(["", "mi2", "ma2", "ma0"]),
    st.sampled_from(["", "kh1", "kl2", "dl1", "dh1dl1", "kh0"]),
    st.sampled_from(["", ">=2", "=1", "<3", ">9"]),
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(groups, st.sampled_from(["", "-1d2", "*2", "/2"]))
def test_odds_are_those_of_the_roller(group, rest):
    rolled, found = rolled_every_way(group + rest), odds(parse(group + rest))
    assert (found.low, found.high) == (min(rolled), max(rolled))
    for total in range(found.low - 1, found.high + 2):
        assert found.at_least(total) == sum(chance for each, chance in rolled.items() if each >= total)


def test_explosions_stop_at_one_in_a_million():
    found = odds(parse("1d10!"))
    assert (found.cut_off, found.high, found.at_least(61)) == (True, 70, Fraction(1, 10**6))


@pytest.mark.parametrize("text", ["40d6", "10d10!>=8", "8d6!", "10d10kh5", "2d100kh1", "3d100", "20d20", "d%*d20"])
def test_a_table_s_largest_rolls_have_odds(text):
    found = odds(parse(text))
    assert found.low < found.mean < found.high


@pytest.mark.parametrize("text", ["1000d1000", "1d1000000", "100d100kh50", "1d100e>1", "4d6!kh3", "d1000*d1000"])
def test_long_work_is_refused(text):
    with pytest.raises(Refusal, match="odds_too_hard"):
        odds(parse(text))
