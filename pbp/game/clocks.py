"""When a clock runs out, given the pauses and absences that stop it."""

from datetime import datetime, timedelta

from pbp.game.game import Game
from pbp.game.records import DELEGATIONS, STOPS, Star, Stop


def stops(game: Game, player: str | None) -> list[Stop]:
    found = [stop for stop in game.state.all(STOPS).values() if stop.player in (None, player)]
    return sorted(found, key=lambda stop: stop.start)


def is_stopped(game: Game, player: str | None, now: datetime) -> bool:
    return any(stop.start <= now and (stop.end is None or now < stop.end) for stop in stops(game, player))


def is_paused(game: Game) -> bool:
    return any(stop.end is None for stop in stops(game, None))


def after(game: Game, player: str | None, start: datetime, span: timedelta) -> datetime | None:
    """When a player's clock, started at `start`, will have run for `span`. None while a pause holds it."""
    for stop in stops(game, player):
        if stop.end is not None and stop.end <= start:
            continue
        if stop.start > start + span:
            break
        if stop.end is None:
            return None
        span -= max(stop.start - start, timedelta())
        start = stop.end
    return start + span


def awaited(game: Game, star: Star) -> str:
    """Who is to answer a star: its player, or their delegate."""
    delegation = game.state.get(DELEGATIONS, star.player)
    return delegation.to if delegation else star.player


def due(game: Game, star: Star, left: timedelta = timedelta()) -> datetime | None:
    """The star's deadline, or the moment when it has `left` to run."""
    return after(game, awaited(game, star), star.since, game.settings.deadline + star.extension - left)


def reminder_times(game: Game) -> list[timedelta]:
    """One that would fall at or before the star itself is of no use."""
    return sorted({left for left in game.settings.reminders if timedelta() < left < game.settings.deadline})
