"""Checking a public export: its numbering, its balances, and its dice against their revealed seeds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbp.dice import checkable
from pbp.game.entry import Entry, SeedEvent
from pbp.phrase import Refusal

_FATE_SHIFT = 2
"""A Fate die is drawn as a d3 and shown as -1, 0 or 1."""


@dataclass
class Tally:
    checked: int = 0
    sealed: int = 0
    """Drawn from a seed that is not revealed yet."""
    unseeded: int = 0
    """Drawn while no seed's hash was on the forum."""
    given: int = 0
    """Reported by a player, or rolled by the forum."""
    hashes: dict[int, str] = field(default_factory=dict)


def verify(entries: Sequence[Entry]) -> Tally:
    """Raises `Refusal` for the first entry that does not hold."""
    audit = _Audit(entries)
    for expected, entry in enumerate(entries, 1):
        if entry.number != expected:
            raise Refusal("dice_proof.out_of_order", number=expected)
        audit.balances(entry)
        audit.dice(entry)
        audit.shown_faces(entry)
        for event in entry.seeds:
            audit.seed_event(entry, event)
    return audit.tally


class _Audit:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        events = [event for entry in entries for event in entry.seeds]
        announced = {event.seed: event.value for event in events if event.event == "announced"}
        # A false seed is the fault of the entry that reveals it, not of the honest rolls before that.
        self._secrets = {
            event.seed: secret
            for event in events
            if event.event == "revealed" and (secret := _opened(event, announced.get(event.seed)))
        }
        self._usable: dict[int, int] = {}
        self._balances: dict[str, int] = {}
        self.tally = Tally()

    def balances(self, entry: Entry) -> None:
        for change in entry.changes:
            # An NPC's numbers become public only when it is handed to a player.
            known = self._balances.get(change.key, change.before or 0 if ":" in change.key else 0)
            if known != (change.before or 0):
                raise Refusal("dice_proof.bad_balance", number=entry.number, key=change.key)
            self._balances[change.key] = change.after or 0

    def dice(self, entry: Entry) -> None:
        proof = entry.proof
        if proof is None:
            if entry.draws and self._usable:
                raise Refusal("dice_proof.no_proof", number=entry.number)
            self.tally.unseeded += len(entry.draws)
            return
        if proof.seed not in self._usable:
            raise Refusal("dice_proof.wrong_seed", number=entry.number, seed=proof.seed)
        if proof.first != self._usable[proof.seed] + 1:
            raise Refusal(
                "dice_proof.gap", number=entry.number, expected=self._usable[proof.seed] + 1, found=proof.first
            )
        if proof.given and not entry.marks:
            raise Refusal("dice_proof.no_proof", number=entry.number)
        own = [draw for at, draw in enumerate(entry.draws) if at not in proof.given]
        self._usable[proof.seed] += len(own)
        self.tally.given += len(entry.draws) - len(own)
        secret = self._secrets.get(proof.seed)
        if secret is None:
            self.tally.sealed += len(own)
            return
        for draw, (sides, face) in enumerate(own, proof.first):
            true_face = checkable.face(secret, draw, sides) if 0 < sides < 2**32 else None
            if face != true_face:
                raise Refusal("dice_proof.wrong_face", number=entry.number, sides=sides, face=face, true_face=true_face)
        self.tally.checked += len(own)

    def shown_faces(self, entry: Entry) -> None:
        """The faces that an entry's rolls report were drawn by it, or by the entries that it restates."""
        drawn, link = Counter[int](), entry
        while True:
            if link.secret:
                return
            drawn.update(face for _, face in link.draws)
            drawn.update(face - _FATE_SHIFT for sides, face in link.draws if sides == 3)
            if not (link.restates and link.restates < link.number):
                break
            link = self._entries[link.restates - 1]
        if Counter(face for roll in entry.rolls for face in roll.get("faces", ())) - drawn:
            raise Refusal("dice_proof.undrawn_face", number=entry.number)

    def seed_event(self, entry: Entry, event: SeedEvent) -> None:
        hashes = self.tally.hashes
        if (event.seed in hashes) == (event.event == "announced"):
            raise Refusal("dice_proof.wrong_seed", number=entry.number, seed=event.seed)
        if event.event == "announced":
            hashes[event.seed] = event.value
        elif event.event == "posted":
            self._usable.setdefault(event.seed, 0)
        elif not _opened(event, hashes[event.seed]):
            raise Refusal("dice_proof.false_seed", number=entry.number, seed=event.seed)
        elif (drawn := self._usable.pop(event.seed, 0)) != event.draws:
            raise Refusal("dice_proof.gap", number=entry.number, expected=drawn + 1, found=event.draws + 1)


def _opened(event: SeedEvent, announced: str | None) -> bytes | None:
    try:
        secret = bytes.fromhex(event.value)
    except ValueError:
        return None
    return secret if checkable.commitment(secret) == announced else None
