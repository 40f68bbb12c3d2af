"""The campaign's pools as currencies, and the tags that move them."""

from collections.abc import Sequence
from functools import partial

from pbp.game.act import Act
from pbp.game.commands import common
from pbp.game.commands.pools import adjust
from pbp.game.system import Command, Currency
from pbp.phrase import Phrase, Refusal, bilingual, phrase
from pbp.rules.plain.sheet import POOL_KEYWORDS, SPEND_KEYWORDS, PlainSheet, Pool
from pbp.tags.arguments import MAX_NUMBER, Arguments
from pbp.tags.names import Names, parts

_POINTS = Names("plain.kind.pool", {True: ("point of", "points of", "point", "points", "очко", "очка", "очков")})


class Pools:
    def __init__(self, pools: Sequence[Pool]) -> None:
        self.by_key = {pool.key: pool for pool in pools}
        self.currencies = {pool.key: _currency(pool) for pool in pools}
        self.personal = [pool for pool in pools if pool.is_personal]
        self.spendable = [pool for pool in pools if pool.players_spend]
        self._names = Names("plain.kind.pool", {pool.key: pool.spellings for pool in pools})

    def commands(self) -> list[Command]:
        """A pool's name is a keyword where it can be one; `[pool NAME]` also takes declined and hyphenated names."""
        if not self.by_key:
            return []
        own = [
            Command(
                "pool",
                tuple(pool.spellings),
                partial(adjust, currency=self.currencies[pool.key]),
                gm_only=True,
                titled=True,
                usage=_usage(pool, pool.name),
            )
            for pool in self.by_key.values()
            if all(word.isalpha() for word in pool.name.split())
        ]
        first = next(iter(self.by_key.values()))
        spend_usage = phrase("plain.usage.spend", name=next(iter(self.spendable), first).name)
        return [
            *own,
            Command("pool", POOL_KEYWORDS, self._adjust, gm_only=True, titled=True, usage=_usage(first, None)),
            Command("spend", SPEND_KEYWORDS, self._spend, gm_only=not self.spendable, titled=True, usage=spend_usage),
        ]

    def _adjust(self, act: Act, arguments: Arguments) -> None:
        adjust(act, arguments, self.currencies[self._take_pool(arguments)])

    def _take_pool(self, arguments: Arguments) -> str:
        """`Arguments.name` would take the word before `=4` for an option's key."""
        words = parts(arguments.peek().partition("=")[0])
        found = self._names.match(words)
        if found and arguments.flag([" ".join(words[: found.length])]):
            return found.value
        return arguments.require(self._names)

    def _spend(self, act: Act, arguments: Arguments) -> None:
        amount = arguments.integer(low=1)
        key = arguments.name(self._names)
        if key is None:
            arguments.name(_POINTS, prefixes=False)
            key = arguments.require(self._names)
        amount = amount or arguments.integer(low=1) or 1
        pool, currency = self.by_key[key], self.currencies[key]
        if not (pool.players_spend or act.person.is_gm):
            raise Refusal("plain.gm_spends", name=pool.name)
        spender = act.actor() if pool.is_personal else act.actor_if_any()
        owner = spender.name if spender and pool.is_personal else ""
        who = spender.name if spender else act.person.name
        why = common.reason(act, arguments) or phrase("plain.why_spent", who=who)
        if owner and not act.game.character(owner).is_hero and act.game.balance(currency, owner) - amount < pool.min:
            raise Refusal("plain.npc_short", name=owner, pool=pool.name)
        act.pay(currency, amount, owner, why)
        act.say("plain.spent", who=who, amount=amount, name=pool.name)


def _currency(pool: Pool) -> Currency:
    def own_ceiling(sheet: PlainSheet) -> int:
        ceiling = sheet.ceiling(pool)
        return MAX_NUMBER if ceiling is None else ceiling

    return Currency(
        pool.key,
        bilingual(pool.name, pool.name),
        personal=pool.is_personal,
        low=pool.min,
        high=own_ceiling if pool.is_personal else pool.max,
        standing=pool.show,
    )


def _usage(pool: Pool, keyword: str | None) -> Phrase:
    return phrase("plain.usage.pool", keyword=keyword, name=pool.name, personal=pool.is_personal)
