"""`[odds]` against icepool, which is told the rules here and shares no code with them."""

import pytest
from icepool import d4, d20

from pbp.game.act import Occasion
from pbp.game.dispatch import run_text
from tests.d20.keep import Keep
from tests.table import START

BETTER, WORSE = d20.highest(2), d20.lowest(2)


def odds(setup, tag):
    game = Keep(setup).game
    answer = run_text(game, Occasion(START, game.gm), f"odds {tag}")
    return (answer.notices or answer.lines)[0]


def hits(die, bonus, ac):
    return die.map(lambda face: face == 20 or (face != 1 and face + bonus >= ac)).probability(True)


@pytest.mark.parametrize(
    ("conditions", "tag", "succeeds"),
    [
        ("+observed", "Stealth DC15", d20 + 5 >= 15),
        ("+observed", "check Stealth DC26", d20 + 5 >= 26),
        ("+observed", "check Stealth DC15 adv +1d4", BETTER + 5 + d4 >= 15),
        ("+poisoned", "Stealth DC15 -1d4", WORSE + 5 - d4 >= 15),
        ("+poisoned +shaken", "Stealth DC15 adv", d20 + 3 >= 15),
        ("+restrained +exhausted 3", "save dex DC13", WORSE >= 13),
        ("+paralyzed", "save dex DC1", d20 < 0),
    ],
)
def test_checks_and_saves(conditions, tag, succeeds):
    told = odds(f"[condition Mira {conditions}]", f"{tag} as=Mira")
    assert told["chance"] == float(succeeds.probability(True))


@pytest.mark.parametrize(
    ("conditions", "tag", "hit", "critical"),
    [
        ("+observed", "rapier", hits(d20, 5, 13), d20.probability(20)),
        ("+observed", "rapier +30", hits(d20, 35, 13), d20.probability(20)),
        ("+invisible", "rapier -30", hits(WORSE, -25, 13), WORSE.probability(20)),
        ("+prone +flanked", "rapier", hits(BETTER, 7, 13), BETTER.probability(20)),
        ("+prone +concealed", "bow", hits(WORSE, 5, 15), WORSE.probability(20)),
        ("+paralyzed", "rapier", hits(BETTER, 5, 13), hits(BETTER, 5, 13)),
        ("+helpless", "rapier", 1, 0),
    ],
)
def test_attacks(conditions, tag, hit, critical):
    told = odds(f"[condition Orc {conditions}]", f"attack Orc {tag} as=Mira")
    assert (told["chance"], told["critical"]) == (float(hit), float(critical))


def test_with_no_number_to_beat_several_are_tried():
    block = Keep("[condition Orc +concealed]").mira("[шансы Скрытность] [odds attack Orc] [odds death save]").block
    assert "success at DC 10: 80% · 15: 55% · 20: 30%" in block
    assert "a hit at AC 10: 70% · 12: 60%" in block
    assert "success 55%" in block
