"""The dice lines that DM.am prints under a post, in its older and its newer form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

Dice = tuple[tuple[int, int], ...]

_HEADING = re.compile(r"Результаты бросков:?|Показать все броски")
_OLDER = re.compile(r"Результат броска (?P<formula>[^:]{1,200}): ?(?P<result>.*?)(?: [-–—] [\"«“].*)?")
# The comment comes right after the list, and may be a numbered list too: so the formula must name a die.
_NEWER = re.compile(
    r"(?P<number>[0-9]{1,4})(?P<by_hand>\*?)\) (?=[-+( 0-9]{0,20}(?i:[DД][0-9FФ]))"
    r"(?P<formula>[^:]{1,200}): ?(?P<result>[^#]*)(?:#.*)?"
)
_TERM = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<count>[0-9]{0,3})[DД](?P<sides>[1-9][0-9]{0,6})(?P<explodes>[EЕ]|!(?!=))?"
    r"(?P<test>(?:[<>!]?=|[<>])[0-9]{1,9})?|(?P<constant>[0-9]{1,9}))"
)
_TOTAL = re.compile(r" = ([-−]?[0-9]{1,12})$")
_LONGEST_LINE = 2000
_MOST_EXPLOSIONS = 50


@dataclass(frozen=True)
class Rolls:
    words: list[str]
    """The post's other lines."""
    dice: Dice = ()
    doubt: str | None = None
    """Why some or all of the dice were not taken: a key of the wording."""


def separate(lines: Sequence[str]) -> Rolls:
    """The site prints one list in one form, after the text. Anything else was typed, and then no line is trusted."""
    places: list[int] = []
    for at, line in enumerate(lines):
        continues = bool(places) and places[-1] == at - 1
        if len(line) <= _LONGEST_LINE and (
            _HEADING.fullmatch(line) or _OLDER.fullmatch(line) or (continues and _NEWER.fullmatch(line))
        ):
            places.append(at)
    if not places:
        return Rolls(list(lines))
    taken = set(places)
    words = [line for at, line in enumerate(lines) if at not in taken]
    rolls = _one_list([lines[at] for at in places])
    if rolls is None or places[0] == 0 or places[-1] - places[0] != len(places) - 1:
        return Rolls(words, doubt="dm.typed_dice")
    faces = [None if roll.groupdict().get("by_hand") else _faces(roll["formula"], roll["result"]) for roll in rolls]
    # Tags take faces in order, so those after a skipped line would go to the tag that the skipped line was for.
    dice = tuple(die for each in takewhile(lambda each: each is not None, faces) for die in each or ())
    return Rolls(words, dice, "dm.unclear_dice" if None in faces else None)


def _one_list(lines: Sequence[str]) -> list[re.Match[str]] | None:
    older = [found for line in lines if (found := _OLDER.fullmatch(line))]
    newer = [found for line in lines if (found := _NEWER.fullmatch(line))]
    headings = [line for line in lines if line.startswith("Результаты")]
    if older:
        return None if newer or headings else older
    in_order = [int(found["number"]) for found in newer] == list(range(1, len(newer) + 1))
    return newer if in_order and headings == lines[:1] else None


def _faces(formula: str, result: str) -> Dice | None:
    """None unless the printed numbers fit the formula exactly, and add up."""
    formula, result = formula.upper().replace(" ", "").replace("−", "-"), result.strip()
    terms = list(_TERM.finditer(formula))
    total = _TOTAL.search(result)
    numbers = [int(number) for number in re.findall("[0-9]{1,12}", result[: total.start()] if total else result)]
    if "".join(term[0] for term in terms) != formula:
        return None
    counts = [int(term["count"] or 1) if term["sides"] else 0 for term in terms]
    # The older form leaves a modifier out of the sum that it prints. A lone number may or may not include it.
    bare = len(numbers) == sum(counts) > 1
    dice: list[tuple[int, int]] = []
    worth = 0
    for term, count in zip(terms, counts, strict=True):
        width = count + 2 * bool(term["test"]) if term["sides"] else int(not bare)
        own, numbers = numbers[:width], numbers[width:]
        if len(own) < width or (term["constant"] and own not in ([], [int(term["constant"])])):
            return None
        for number in own[:count]:
            sides = int(term["sides"])
            again, last = divmod(number, sides) if term["explodes"] else (0, number)
            if not 1 <= last <= sides or again > _MOST_EXPLOSIONS:
                return None
            dice += [(sides, sides)] * again + [(sides, last)]
        value = int(term["constant"]) if term["constant"] else own[-1] if term["test"] else sum(own)
        worth += -value if term["sign"] == "-" else value
    adds_up = total is None or int(total[1].replace("−", "-")) == worth
    return tuple(dice) if adds_up and not numbers else None
