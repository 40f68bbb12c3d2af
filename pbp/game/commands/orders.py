"""`[orders]`, for any system whose attacks can wait."""

from pbp.game import reactions
from pbp.game.act import Act
from pbp.game.system import Command
from pbp.phrase import Phrase, Refusal, phrase
from pbp.tags.arguments import Arguments, Keys
from pbp.tags.names import Names

ASK = "ask"
_DEFEND = ("defend", "defence", "defense", "самозащита", "защита")
_ELSE = ("else", "иначе")


def orders_command(
    stances: Names[str], answers: Names[str], titles: dict[str, Phrase], limit_keys: Keys = ()
) -> Command:
    """`stances` are the values of `defend=`, `answers` those of `else=`, and `titles` names both in a block."""

    def run(act: Act, arguments: Arguments) -> None:
        name = act.actor().name
        given = {
            "otherwise": arguments.option(_ELSE, answers),
            "limit": arguments.number(limit_keys, high=99),
            "defend": arguments.option(_DEFEND, stances),
        }
        arguments.finish()
        if all(value is None for value in given.values()):
            raise Refusal("tags.missing", kind=phrase("kind.orders"))
        orders = reactions.orders(act.game, name).changed(**{key: v for key, v in given.items() if v is not None})
        act.put(reactions.ORDERS, name, orders)
        defend, otherwise = (titles[value] if value else None for value in (orders.defend, orders.otherwise))
        act.say("reactions.orders", name=name, defend=defend, otherwise=otherwise, limit=orders.limit)

    return Command("orders", ("orders", "order", "приказ"), run, turn="prose")
