"""The GM's adjustment of any currency. A system gives each of its own a keyword."""

import re

from pbp.game.act import Act
from pbp.game.commands import common
from pbp.game.system import Command, Currency
from pbp.phrase import Phrase, Refusal, phrase
from pbp.tags.arguments import MAX_NUMBER, SIDES, Arguments

_AMOUNT = re.compile(rf"(?P<sign>[-+]|= ?-?) ?(?P<size>\d++)(?!{SIDES.pattern})")


def adjust(act: Act, arguments: Arguments, currency: Currency) -> None:
    """`+2`, `-1` or `=4`, after the owners' names where the currency has owners, and then the reason."""
    found = arguments.pattern(_AMOUNT)
    if not found:
        raise Refusal("tags.missing", kind=phrase("kind.amount"))
    amount = int(found["size"]) * (-1 if "-" in found["sign"] else 1)
    if abs(amount) > MAX_NUMBER:
        raise Refusal("tags.out_of_range", option=currency.label, low=-MAX_NUMBER, high=MAX_NUMBER)
    owners = [each.name for each in common.characters(act, arguments, act.game.heroes())] if currency.personal else [""]
    why = common.reason(act, arguments) or phrase("why.gm")
    sets, moves, burnt = "=" in found["sign"], [], None
    npcs = [owner for owner in owners if owner and not act.game.character(owner).is_hero]
    for owner in owners:
        step = amount - act.game.balance(currency, owner) if sets else amount
        if owner in npcs:
            # A refusal, or the size of the step, would give away the NPC's numbers.
            act.add(currency, step, owner, why)
        elif step < 0:
            act.pay(currency, -step, owner, why)
        elif act.add(currency, step, owner, why) < step:
            burnt = phrase("game.burnt", currency=currency.label, most=act.game.ceiling(currency, owner))
        moves.append(phrase("game.adjusted_one", owner=owner, amount=amount, sets=sets))
    act.actor_name = owners[0] if len(owners) == 1 else ""
    tell = act.announce if currency.standing and not npcs else act.say
    tell("game.adjusted", currency=currency.label, moves=moves)
    act.lines += [burnt] if burnt else []


def adjustment_command(currency: Currency, keywords: tuple[str, ...], usage: Phrase | None = None) -> Command:
    """For a currency whose key is the system's own: it becomes the entries' kind."""

    def run(act: Act, arguments: Arguments) -> None:
        adjust(act, arguments, currency)

    return Command(currency.key, keywords, run, gm_only=True, titled=True, usage=usage)
