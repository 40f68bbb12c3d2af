"""Whatever is posted, in whatever order: nothing crashes, no balance leaves its bounds, a refusal rolls no die,
and undo takes it back."""

import random
import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbp.blocks import layout
from pbp.dice.faces import SeededFaces
from pbp.game.act import Occasion
from pbp.game.dispatch import run_text
from pbp.game.reactions import WAITING
from pbp.game.records import BALANCES, CHARACTERS
from tests.conan.cast import fight
from tests.quick import WORDINGS

WORDS = {
    "who": ["Renzo", "Valira", "Bandit", "Wolf"],
    "hero": ["Renzo", "Valira"],
    "npc": ["Bandit", "Wolf"],
    "arm": ["sword", "dagger", "axe", "torch"],
    "skill": ["Thievery", "Melee", "Acrobatics", "Lore"],
    "more": ["", "", "D0", "momentum=1", "doom=2", "fortune=1", "bonus=3", "secret"],
    "ahead": ["", "", "damage=2", "pierce=1", "rest=damage", "swift", "surprise"],
    "track": ["vigor", "resolve"],
    "zone": ["Yard", "Gate", "Roof"],
    "ill": ["burning", "dazed", "blind", "poisoned", "hindered", "prone", "terror", "unguarded"],
    "n": ["1", "2", "3", "6"],
    "spend": [
        *("Bonus Damage", "Bonus Damage x2", "Penetration", "Reroll Damage", "Break Guard", "Disarm", "Swift Action"),
        *("Secondary Target Wolf", "Secondary Target Bandit", "Confidence", "Restore More", "Press the Advantage"),
        *("Last Effort", "Overcome a Weakness wounds", "Create Opportunity", "Create Obstacle", "2 momentum"),
    ],
}
ANYONES = """
    attack {npc} {arm} {more} {ahead} as=Renzo; attack {npc} {arm} {more} {ahead} as=Renzo
    attack {npc} {more} as=Valira
    attack {hero} {more} {ahead} as={npc}; attack {who} as={who}; threaten {who} {more} {ahead} as={who}
    defend {more} as={hero}; take as={hero}; protect {hero} as={who}; retaliate {who} as={who}
    orders defend=always as={who}; orders defend=ask else=defend as={who}
    spend {spend} as=Renzo; spend {spend} as=Renzo; spend {spend} as={who}; reroll as=Renzo; trade as={hero}
    roll {skill} {more} as={who}; assist {who} {skill} as={who}; struggle {skill} {more} as={who} vs {who}
    recover {track} {more} as={who}; treat {who} {track} as={who}; second wind {track} as={hero}
    exploit {who} press=1 {more} as={who}; clear {ill} as={who}; guard as={who}; talent as={hero}
    move {zone} as={who}; prone as={who}; stand as={who}; withdraw as={who}; odds attack {who} as={who}
"""
GMS = """
    round; round; combat; combat end; scene Inn; battle; zones Yard, Gate (cover 2), Roof; place {who} {zone}
    damage {who} {n}; damage {who} {n}cd incendiary 1 {track}; condition {who} +{ill}; cover {who} {n}; morale {who} 1
    fix D{n}; fix D0; succeed; flip; reveal; undo; undo #{entry}; fix #{entry} D{n}; complication doom
    doom +{n}; momentum +{n}; reinforce Wolf +{n}; seize {npc}; ambush {npc} vs all; doom spend Hazard {n}cd {who}
    npc Wolf x{n} squad; npc Bandit; set {who} wounds={n}; retire {who}; join {who}; end adventure
"""
AFTER_A_ROLL = """
    spend {spend} as={actor}; spend {spend} as={actor}; spend Bonus Damage as={actor}; reroll as={actor}
    spend Secondary Target {npc} as={actor}; fix D{n}; fix D0; succeed; flip; reveal; undo #{entry}
"""
AFTER_A_QUESTION = "defend {more} as={defender}; take as={defender}; protect {defender} as={who}"


def split(tags):
    return [tag.strip() for tag in re.split(r"[;\n]", tags) if tag.strip()]


def likely_tags(game, chooser):
    """Mostly what makes sense now, since a tag that is refused tests little."""
    latest = game.state.entries[-1]
    if chooser.random() < 0.6:
        if latest.outcome and latest.actor:
            return split(AFTER_A_ROLL.replace("{actor}", latest.actor))
        for waiting in game.state.all(WAITING).values():
            return split(AFTER_A_QUESTION.replace("{defender}", waiting.defender))
        for name, character in game.state.all(CHARACTERS).items():
            if character.retired:
                return [f"join {name}"]
        if not game.fights():
            return ["combat"]
    return split(ANYONES * 2 + GMS)


class CountedFaces(SeededFaces):
    count = 0

    def roll(self, sides):
        self.count += 1
        return super().roll(sides)


def balances(game):
    return {key: value for key, value in game.state.all(BALANCES).items() if value}


def play(seed, length):
    """Tags go straight to the dispatcher, where a crash is an exception and not a flag."""
    table = fight("[npc Wolf x3 squad]", renzo={"homeland": "Asgard", "shield": 1}, momentum=4, doom=4)
    game, chooser = table.game, random.Random(seed)
    game.faces = game.secret_faces = faces = CountedFaces(seed)

    def run(tag):
        answer = run_text(game, Occasion(table.now, game.gm, "main"), tag)
        said = [*layout.for_post(game, [answer]), *layout.for_gm([answer.entry] if answer.entry else [], [answer])]
        for wording in WORDINGS.values():
            wording.lines(said)
        return answer

    for _ in range(length):
        count = len(game.state.entries)
        words = WORDS | {"entry": [str(number) for number in range(max(count - 8, 1), count + 1)]}
        form = chooser.choice(likely_tags(game, chooser))
        tag = re.sub(r"{(\w+)}", lambda slot, words=words: chooser.choice(words[slot[1]]), form)
        before, rolled = balances(game), faces.count
        answer = run(tag)
        for key, value in balances(game).items():
            currency, owner = game.account(key)
            assert 0 <= value <= (game.ceiling(currency, owner) or value), (tag, key)
        if answer.refusal:
            assert balances(game) == before, tag
            assert faces.count == rolled, tag
        elif answer.entry and not tag.startswith("undo") and chooser.random() < 0.25:
            assert run("undo").refusal is None, tag
            assert balances(game) == before, tag


@settings(derandomize=True, max_examples=5, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 2**32))
def test_random_games(seed):
    play(seed, 100)
