"""Parsing and rolling against Avrae's `d20`, as ratios from one run: `pip install d20; python benchmarks/dice.py`.

Both draw from Python's Mersenne Twister through `randrange`. "Uncached" skips each side's cache of parsed expressions.
"Checkable" gives our side the HMAC dice of a live game, and leaves `d20` its Twister.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import d20

from pbp.dice import SeededFaces, parse
from pbp.dice.checkable import CheckableFaces

EXPRESSIONS = [
    *("1d20", "1d20+5", "2d6+3", "8d6", "1d100", "1d8+2d6+4", "(1d8+4)*2", "1d6[fire]+1d4[cold]"),
    *("4d6kh3", "2d20kh1+7", "2d20kl1-1", "3d6e6", "2d6ro<3+5", "4d6rr1", "8d6mi2"),
]
ROUNDS = 15
PASSES = 40

FACES = SeededFaces(1)
CHECKABLE = CheckableFaces(bytes(32))
ROLLER = d20.Roller()
parse_uncached = parse.__wrapped__


def their_uncached(text: str) -> d20.RollResult:
    return ROLLER.roll(d20.diceast.parser.parse(text, start="expr"))


def our_text(text: str, parser: Callable) -> str:
    expression = parser(text)
    [result] = expression.roll(FACES)
    return f"{expression.text} {result.shown} = {result.total}"


CONTESTS = {
    "cached, total": (lambda text: parse(text).roll(FACES)[0].total, lambda text: ROLLER.roll(text).total),
    "uncached, total": (lambda text: parse_uncached(text).roll(FACES)[0].total, lambda t: their_uncached(t).total),
    "cached, with text": (lambda text: our_text(text, parse), lambda text: str(ROLLER.roll(text))),
    "uncached, with text": (lambda text: our_text(text, parse_uncached), lambda text: str(their_uncached(text))),
    "cached, checkable": (lambda text: parse(text).roll(CHECKABLE)[0].total, lambda text: ROLLER.roll(text).total),
}


def roll_all(roll: Callable[[str], object]) -> None:
    for text in EXPRESSIONS * PASSES:
        roll(text)


def start(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def report(name: str, ours: Callable[[], None], theirs: Callable[[], None]) -> None:
    """The sides take turns and each keeps its best round, so other load on the machine favours neither."""
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for side, run in enumerate((ours, theirs)):
            began = time.perf_counter()
            run()
            best[side] = min(best[side], time.perf_counter() - began)
    print(f"{name:22}{best[1] / best[0]:5.1f} times as fast as d20")


if __name__ == "__main__":
    for contest, sides in CONTESTS.items():
        report(contest, *(partial(roll_all, side) for side in sides))
    report("pbp roll 1d20", partial(start, "-m", "pbp", "roll", "1d20"), partial(start, "-c", "import d20"))
