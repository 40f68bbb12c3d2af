"""Arguments that many tags take."""

from collections.abc import Sequence

from pbp.game.act import Act
from pbp.game.records import Character
from pbp.phrase import Phrase, Refusal, phrase
from pbp.tags.arguments import Arguments
from pbp.tags.names import Names

AS = ("as", "за")
ALL = ("all", "everyone", "все", "всем", "всех")
VERSUS = ("vs", "versus", "against", "против")
END = ("end", "off", "cancel", "отмена", "конец")

_EVERYONE = Names("kind.character", {True: ALL})


def character(act: Act, arguments: Arguments) -> Character:
    """The character whose name stands next."""
    return act.game.character(arguments.require(act.game.names()))


def characters(act: Act, arguments: Arguments, everyone: Sequence[Character]) -> list[Character]:
    """One or more names, or `all` for `everyone`. A player's forum name stands for their characters."""
    if arguments.name(_EVERYONE, prefixes=False):
        return list(everyone)
    names = act.game.names()
    players = Names("kind.character", {hero.player or "": [hero.player or ""] for hero in act.game.heroes()})
    found: list[Character] = []
    while True:
        # After the first name a reason may follow, and its words must not pass for a name cut short.
        if name := arguments.name(names, prefixes=not found or not arguments.titled):
            found.append(act.game.character(name))
        elif player := arguments.name(players, prefixes=False):
            found += act.game.heroes(player)
        else:
            return list({each.name: each for each in found}.values()) or [character(act, arguments)]


def heroes(act: Act, arguments: Arguments, everyone: Sequence[Character]) -> list[Character]:
    found = characters(act, arguments, everyone)
    for each in found:
        if not each.is_hero:
            raise Refusal("game.not_a_hero", name=each.name)
    if not found:
        raise Refusal("game.nobody_here")
    return found


def entry_number(arguments: Arguments) -> int | None:
    """For a tag that takes no other number, so the `#` may be left out."""
    return arguments.entry() or arguments.integer(low=1, high=10**9)


def reason(act: Act, arguments: Arguments) -> Phrase | None:
    """The GM's own words for why, taken from whatever is left of the tag."""
    act.label = " · ".join(filter(None, (arguments.rest(), act.label)))
    return phrase("why.given", text=act.label) if act.label else None
