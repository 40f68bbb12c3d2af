"""Posts that come without the forum's own ids: a page read by its visible text, and a post entered by hand.

Nothing here sends a request, except `Remembering`, which stands between the bot and an adapter that reads pages.
"""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Protocol, runtime_checkable

from pbp.blocks import layout
from pbp.bot import intake
from pbp.bot.campaign import Campaign
from pbp.bot.manual import markup_of
from pbp.bot.matching import BY_HAND, Page, edit_time, recognised
from pbp.forum.contract import Access, Adapter, Mark, Post, Reading, Source
from pbp.forum.errors import ForumError
from pbp.forum.listed import ListingOnly
from pbp.game import clocks, reactions
from pbp.game.act import Act, Occasion
from pbp.game.entry import Origin
from pbp.game.game import Game
from pbp.game.records import STARS
from pbp.game.state import Table
from pbp.phrase import Phrase, Refusal, phrase
from pbp.store.campaigns import Store
from pbp.store.posts import PostRow, ThreadRow
from pbp.tags.text import login

DOUBTS_TOLD = Table("page_doubts", bool, soft=True)

_DOUBLE_CLICK = timedelta(minutes=10)
_BEFORE_FORUMS = datetime(1990, 1, 1, tzinfo=UTC)


@runtime_checkable
class ReadsPages(Protocol):
    def read_page(self, thread: str, page: bytes | str, now: datetime, people: Collection[str]) -> Page: ...

    def read_pages(self, thread: str, back_to: Mark | None, people: Collection[str]) -> Page: ...


@dataclass
class Outcome:
    new: list[Post] = field(default_factory=list)
    edited: list[Post] = field(default_factory=list)
    known: int = 0
    history: int = 0
    """Posts from before the campaign began, which are not answered."""
    entries: list[int] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)

    @property
    def summary(self) -> Phrase:
        return phrase("dm.pasted", new=len(self.new), edited=len(self.edited), known=self.known, history=self.history)


def is_read(adapter: Adapter) -> bool:
    """False for a forum that the bot never asks for anything."""
    return adapter.is_read


def takes_pages(adapter: Adapter) -> bool:
    return isinstance(_bare(adapter), ReadsPages)


def takes_posts(adapter: Adapter) -> bool:
    """Elsewhere the bot would later read the same post for itself, and roll it again."""
    return not is_read(adapter)


def boxes_to_tick(game: Game, thread: str) -> list[str]:
    """The characters for «Я жду хода от:», with a delegate's in place of the one who handed over the turn."""
    names: list[str] = []
    for star in game.state.all(STARS).values():
        if star.is_answered_in(thread):
            player = clocks.awaited(game, star)
            names += star.characters if player == star.player else [hero.name for hero in game.heroes(player)]
    for waiting in game.state.all(reactions.WAITING).values():
        if waiting.scene == thread:
            own = [hero.name for hero in game.heroes(reactions.awaited(game, waiting))]
            names += [waiting.defender] if waiting.defender in own else own
    return list(dict.fromkeys(names))


def paste_page(
    campaign: Campaign,
    adapter: Adapter,
    thread: str,
    page: bytes | str,
    now: datetime,
    *,
    up_to_date: bool = False,
    answer_history: bool = False,
) -> Outcome:
    """Take a saved or copied page, whole or not at all. Raises `Refusal`.

    `up_to_date` is the GM's word that no post up to now is left unpasted; without it, deadlines are judged only as
    far as the page's last post. `answer_history` lets the thread's very first page count from its first post.
    """
    reader = _bare(adapter)
    if not isinstance(reader, ReadsPages):
        raise Refusal("dm.takes_no_pages")
    _check_thread(campaign, thread)
    try:
        seen = reader.read_page(thread, page, now, _people(campaign))
    except ForumError as error:
        raise Refusal.of(error.reason) from None
    outcome = Outcome(warnings=[phrase("dm.logged_in")] * seen.logged_in)
    with campaign.transaction() as store:
        first_entry = len(campaign.game.state.entries) + 1
        row = _joined(campaign, store, thread, seen.posts[0].created if seen.posts and answer_history else None)
        _check_not_elsewhere(campaign, store, thread, seen.posts)
        known_through = row.read_at or row.joined_at or now
        posts, rows = recognised(store, thread, seen, campaign.config.settings.gm)
        joins_up = bool(posts) and (
            posts[0].created < known_through or (posts[0].created == known_through and (0 in rows or not row.read_at))
        )
        if posts and not joins_up and not up_to_date:
            outcome.warnings.append(phrase("dm.gap", since=known_through))
        _receive_all(campaign, store, row, posts, rows, adapter.time_step, now, outcome)
        outcome.warnings += _tell_doubts(campaign, store, row, posts, seen, now)
        _note_missing(campaign, store, thread, posts, now)
        if not is_read(adapter):
            reached = now if up_to_date else posts[-1].created if joins_up else None
            _catch_up(campaign, store, row, reached, now)
        campaign.renew_seeds(store, now)
        outcome.entries = list(range(first_entry, len(campaign.game.state.entries) + 1))
    return outcome


def enter_post(
    campaign: Campaign,
    adapter: Adapter,
    thread: str,
    author: str,
    text: str,
    now: datetime,
    *,
    at: datetime | None = None,
    replaces: int | None = None,
) -> Outcome:
    """One post in the forum's markup, made `at` the forum's time or else now. Raises `Refusal`.

    The same post entered twice counts once. `replaces` is the id of a `PostRow` of which this is the edited text.
    """
    _check_thread(campaign, thread)
    if not takes_posts(adapter):
        raise Refusal("dm.is_read")
    if not text.strip():
        raise Refusal("dm.empty_post")
    if at is None and replaces is None and takes_pages(adapter):
        # Only by its time would the post be known again on a pasted page.
        raise Refusal("dm.needs_time")
    if at and at.tzinfo is None:
        at = at.replace(tzinfo=campaign.config.settings.zone)
    if at and not _BEFORE_FORUMS < at <= now + adapter.time_step:
        raise Refusal("dm.bad_time")
    source = Source(text.replace("\r\n", "\n").strip(), markup_of(adapter))
    outcome = Outcome()
    with campaign.transaction() as store:
        first_entry, people = len(campaign.game.state.entries) + 1, campaign.game.people()
        if login(author) not in people:
            raise Refusal("dm.unknown_author", name=author, people=[person.name for person in people.values()])
        author, created = people[login(author)].name, (at or now).astimezone(UTC)
        row = _joined(campaign, store, thread, None)
        earlier = _entered_before(store, thread, author, source, created, at is not None, replaces)
        post = earlier.post if earlier else Post(secrets.token_hex(6), author, None, created, f" {BY_HAND}")
        if earlier and store.revisions.latest(earlier) == source:
            outcome.known = 1
            return outcome
        campaign.retire_exposed_seeds(store, [source], now)
        intake.receive(campaign, store, _arrival(campaign, row, replace(post, source=source), adapter.time_step), now)
        (outcome.edited if earlier else outcome.new).append(post)
        campaign.renew_seeds(store, now)
        outcome.entries = list(range(first_entry, len(campaign.game.state.entries) + 1))
    return outcome


def declare_up_to_date(campaign: Campaign, adapter: Adapter, thread: str, now: datetime) -> None:
    """The GM's word that every post of a thread that is never read has been entered, so deadlines may be judged."""
    _check_thread(campaign, thread)
    if is_read(adapter):
        raise Refusal("dm.is_read")
    with campaign.transaction() as store:
        _catch_up(campaign, store, _joined(campaign, store, thread, None), now, now)


class Remembering(ListingOnly):
    """An adapter that reads pages, with each post under the id that this campaign first gave it."""

    def __init__(self, adapter: Adapter, campaign: Campaign) -> None:
        super().__init__(adapter.account)
        self.bare, self._campaign = adapter, campaign
        vars(self).update(markup=adapter.markup, time_step=adapter.time_step, max_length=adapter.max_length)
        self.is_read = adapter.is_read

    def read(self, thread: str, back_to: Mark | None, hint: str = "") -> Reading:
        assert isinstance(self.bare, ReadsPages)
        seen = self.bare.read_pages(thread, back_to, _people(self._campaign))
        with self._campaign.transaction() as store:
            posts, _ = recognised(store, thread, seen, self._campaign.config.settings.gm)
            _tell_doubts(self._campaign, store, store.threads.get(thread), posts, seen, seen.now)
        return Reading(posts, seen.now)

    def access(self, thread: str) -> Access:
        return self.bare.access(thread)


def _bare(adapter: Adapter) -> Adapter:
    return adapter.bare if isinstance(adapter, Remembering) else adapter


def _people(campaign: Campaign) -> list[str]:
    with campaign.reading():
        return [person.name for person in campaign.game.people().values()]


def _check_thread(campaign: Campaign, thread: str) -> None:
    if thread not in campaign.config.all_threads:
        raise Refusal("dm.unknown_thread", thread=thread)


def _check_not_elsewhere(campaign: Campaign, store: Store, thread: str, posts: Sequence[Post]) -> None:
    """A page does not name its room by number, and pasted into the wrong one it would be rolled a second time."""
    marks = {(post.created, login(post.author), post.fingerprint) for post in posts}

    def shared(other: str) -> int:
        rows = store.posts.since(other, posts[0].created) if posts else []
        return sum((row.created, login(row.author), row.fingerprint) in marks for row in rows)

    likeliest = max([thread, *campaign.config.all_threads], key=shared)
    # One post in common proves little: a GM may well answer two rooms within a minute.
    if likeliest != thread and shared(likeliest) >= min(2, len(posts)):
        raise Refusal("dm.other_room", thread=likeliest)


def _joined(campaign: Campaign, store: Store, thread: str, first_post: datetime | None) -> ThreadRow:
    """Where history ends: before `first_post`, at `start_after`, or else when the campaign was opened."""
    row, config = store.threads.get(thread), campaign.config
    joined, start = row.joined_at, config.venue.start_after
    if joined is None and isinstance(start, datetime):
        joined = (start if start.tzinfo else start.replace(tzinfo=config.settings.zone)) + timedelta(microseconds=1)
    elif joined is None and start:
        raise Refusal("dm.start_after_post")
    elif joined is None:
        joined = campaign.game.state.entries[0].at.replace(second=0, microsecond=0)
    if first_post and store.posts.newest(thread) is None:
        joined = first_post
    return store.threads.update(row, joined_at=joined)


def _arrival(campaign: Campaign, row: ThreadRow, post: Post, slack: timedelta) -> intake.Arrival:
    return intake.Arrival(row.thread, post, post.source, row.thread in campaign.config.venue.side_threads, slack)


def _receive_all(
    campaign: Campaign,
    store: Store,
    thread: ThreadRow,
    posts: Sequence[Post],
    rows: Mapping[int, PostRow],
    slack: timedelta,
    now: datetime,
    outcome: Outcome,
) -> None:
    for index, post in enumerate(posts):
        row = rows.get(index)
        if row is None and post.created < (thread.joined_at or now):
            outcome.history += 1
        elif row is None:
            outcome.new.append(post)
        # A page saved long ago must not bring back a deleted post, or a text that has been edited since.
        elif row.deleted or row.fingerprint == post.fingerprint or edit_time(post) < edit_time(row.post):
            outcome.known += 1
            store.posts.update(row, absences=0)
        else:
            outcome.edited.append(post)
    campaign.retire_exposed_seeds(store, [post.source for post in posts if post.source], now)
    for post in (*outcome.new, *outcome.edited):
        intake.receive(campaign, store, _arrival(campaign, thread, post, slack), now)


def _note_missing(campaign: Campaign, store: Store, thread: str, posts: Sequence[Post], now: datetime) -> None:
    """A post is deleted when two pages in a row lack it, though they show older and newer ones."""
    listed = {post.id for post in posts}
    for row in store.posts.since(thread, posts[0].created) if posts else ():
        inside = posts[0].created < row.created < posts[-1].created
        if inside and row.post_id not in listed and not row.deleted and BY_HAND not in row.fingerprint:
            if row.absences:
                intake.receive_deletion(campaign, store, row, now)
            else:
                store.posts.update(row, absences=1)


def _catch_up(campaign: Campaign, store: Store, row: ThreadRow, reached: datetime | None, now: datetime) -> None:
    if reached:
        store.threads.update(row, read_at=max(reached, row.read_at or reached), read_error=None)
    campaign.advance_unread(store, now)


def _entered_before(
    store: Store, thread: str, author: str, source: Source, created: datetime, timed: bool, replaces: int | None
) -> PostRow | None:
    if replaces is not None:
        row = store.posts.first(store.posts.table.c.id == replaces)
        if row is None or (row.thread, login(row.author)) != (thread, login(author)):
            raise Refusal("dm.no_such_post")
        return row
    near = timedelta(minutes=1) if timed else _DOUBLE_CLICK
    for row in store.posts.since(thread, created - near):
        alike = login(row.author) == login(author) and abs(row.created - created) < near
        if alike and store.revisions.latest(row) == source:
            return row
        if alike and BY_HAND not in row.fingerprint:
            raise Refusal("dm.already_pasted", who=author, at=row.created)
    return None


def _tell_doubts(
    campaign: Campaign, store: Store, thread: ThreadRow, posts: Sequence[Post], page: Page, now: datetime
) -> list[Phrase]:
    """Flag each once."""
    told = []
    for index, key in page.doubts:
        post, game = posts[index], campaign.game
        name = f"{thread.thread} {post.id} {key}"
        if thread.joined_at is None or post.created < thread.joined_at or game.state.get(DOUBTS_TOLD, name):
            continue
        origin = Origin(thread=thread.thread, post=post.id, created=post.created, url=post.url)
        with Act(game, Occasion(now, origin=origin), "flag") as act:
            act.put(DOUBTS_TOLD, name, True, lasting=True)
            act.flag(key, who=post.author, at=post.created)
        campaign.tell_gm(store, now, layout.for_gm(game.state.entries[-1:]))
        told.append(phrase(key, who=post.author, at=post.created))
    return told
