"""Getting blocks onto the forum, each exactly once."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from pbp import markup
from pbp.blocks import frame
from pbp.blocks.wording import plain
from pbp.bot import bundling, intake
from pbp.bot.fetching import Findings, sweep_soon
from pbp.bot.shift import Shift
from pbp.forum.contract import Receipt, Source
from pbp.forum.errors import EditConflict, FateUnknown, ForumError, LoginRefused, NotAllowed, Rejected
from pbp.game.act import Act, Occasion
from pbp.game.state import Table
from pbp.phrase import Phrase, phrase
from pbp.store.campaigns import Store
from pbp.store.outbox import Block, Message, Mode
from pbp.store.posts import PostRow, ThreadRow
from pbp.tags.text import login

ABSENCES_BEFORE_RESENDING = 2
FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(minutes=30)
FAILURES_BEFORE_TELLING = 3
"""Flood control refuses a reply now and then, and that is not worth the GM's attention."""
FAILURES_BEFORE_REPLYING = 5
"""One post that the forum will not let us edit must not hold up its thread for good."""
FAILURES_BEFORE_STANDING_IN = 10
"""Nor must one text that the forum will not take. It takes this many, since flood control can look the same."""

MODERATED = Table("moderated", bool, soft=True)
"""Whether the forum held our latest reply for a moderator."""


def publish(shift: Shift, found: Sequence[Findings]) -> None:
    """`found` is the poll that has just ended."""
    with shift.campaign.reading() as store:
        blocks = store.blocks.with_status("pending", "sending", "accepted")
        busy = {each.thread for each in store.messages.waiting()} | {each.thread for each in blocks}
    unconfirmed = {each.thread for each in blocks if each.status != "pending"}
    for findings in found:
        if findings.row.thread in unconfirmed and findings.reading and not findings.error:
            _settle_unknown_fates(shift, findings.row.thread, findings.looked_at)
        if findings.row.thread in busy and shift.campaign.config.settings.deliver != "manual":
            _Delivery(shift, findings.row).run()


def _settle_unknown_fates(shift: Shift, thread: str, read_at: datetime) -> None:
    """The thread has been read whole, and these blocks were not in it."""
    with shift.transaction() as store:
        for block in store.blocks.with_status("sending", "accepted"):
            if block.thread != thread or (block.sent_at and read_at < block.sent_at + shift.settings.resend_after):
                continue
            if block.absences + 1 < ABSENCES_BEFORE_RESENDING:
                store.blocks.update(block, absences=block.absences + 1)
            elif block.status == "accepted" or _may_be_out_of_sight(shift, store, block):
                _give_up(shift, store, block)
            else:
                store.blocks.update(block, status="pending", absences=0)


def _may_be_out_of_sight(shift: Shift, store: Store, block: Block) -> bool:
    """In the moderation queue, or in a post whose text could not be had. A second copy would be a double post."""
    if block.mode == "edit":
        return False
    since = store.posts.since(block.thread, (block.sent_at or shift.forum_now()) - shift.settings.resend_after)
    people = shift.campaign.game.people()
    ours = [row for row in since if login(row.author) not in people or people[login(row.author)].is_gm]
    return bool(shift.campaign.game.state.get(MODERATED, "")) or any(
        row.fingerprint.startswith(intake.UNREAD) for row in ours
    )


def _give_up(shift: Shift, store: Store, block: Block) -> None:
    """It is still recognised if it ever shows."""
    store.blocks.update(block, status="lost" if block.status == "accepted" else "held")
    shift.campaign.tell_gm(store, shift.forum_now(), [phrase("bot.block_unseen", opening=plain(block.text[:1]))])


def _note_receipt(shift: Shift, store: Store, block: Block, receipt: Receipt) -> None:
    game, now = shift.campaign.game, shift.forum_now()
    store.blocks.update(block, status="held" if receipt.held else "accepted")
    if receipt.held and block.sent_at:
        shift.campaign.tell_gm(store, now, [phrase("bot.maybe_held_twice", opening=plain(block.text[:1]))])
    if receipt.held == bool(game.state.get(MODERATED, "")):
        return
    with Act(game, Occasion(now), "flag") as act:
        act.put(MODERATED, "", receipt.held or None, lasting=True)
        act.aside("bot.moderated" if receipt.held else "bot.unmoderated")
    if receipt.held:
        shift.campaign.tell_gm(store, now, [phrase("bot.moderated")])
        return
    # These went out while the forum was still holding our posts.
    for unknown in store.blocks.with_status("sending"):
        if unknown.mode == "reply":
            _give_up(shift, store, unknown)


class _Delivery:
    """One attempt to send all that waits for one thread. The first failure ends it, so the order is kept."""

    def __init__(self, shift: Shift, row: ThreadRow) -> None:
        self.shift, self.campaign, self.adapter, self.row = shift, shift.campaign, shift.adapter, row

    def run(self) -> None:
        if self.row.write_after and self.shift.forum_now() < self.row.write_after:
            return
        try:
            for block in self._appendable():
                self._append(block)
            is_done = not self.adapter.replies or self._send_replies()
        except ForumError as error:
            self._back_off(error)
            if isinstance(error, LoginRefused):
                raise
        else:
            if is_done and self.row.write_failures:
                with self.shift.transaction() as store:
                    store.threads.update(self.row, write_after=None, write_error=None, write_failures=0)

    def _send_replies(self) -> bool:
        """False if some are left for the next poll."""
        for block in self._pending_replies():
            self._reply(block, may_stand_in=True)
        try:
            self._reply_to_waiting()
        except (Rejected, NotAllowed) as error:
            if not self._is_lasting(error):
                raise
            # The text at fault may be any of them. One a poll, so that flood control is not taken for a filter.
            self._reply_to_waiting(singly=True)
            with self.campaign.reading() as store:
                return not any(each.thread == self.row.thread for each in store.messages.waiting())
        return True

    def _reply_to_waiting(self, *, singly: bool = False) -> None:
        with self.shift.transaction() as store:
            messages = self._waiting(store)[: 1 if singly else None]
            blocks = self._bundle(store, messages, mode="reply") if messages else []
        for block in blocks:
            self._reply(block, dissolves=len(blocks) == 1, may_stand_in=singly)

    def _is_lasting(self, error: ForumError) -> bool:
        is_same = (self.row.write_error or {}).get("say") == error.reason["say"]
        return is_same and self.row.write_failures >= FAILURES_BEFORE_STANDING_IN

    def _waiting(self, store: Store) -> list[Message]:
        messages = bundling.waiting(self.campaign, store, self.shift.forum_now())
        return [message for message in messages if message.thread == self.row.thread]

    def _pending(self, store: Store) -> list[Block]:
        return [block for block in store.blocks.with_status("pending") if block.thread == self.row.thread]

    def _appendable(self) -> list[Block]:
        with self.shift.transaction() as store:
            if self.campaign.config.settings.deliver == "edit":
                answers = sorted(
                    (each for each in self._waiting(store) if each.target), key=lambda each: each.target or 0
                )
                for _, messages in groupby(answers, key=lambda each: each.target):
                    self._bundle(store, list(messages), mode="edit")
            return [block for block in self._pending(store) if block.mode == "edit"]

    def _pending_replies(self) -> list[Block]:
        with self.campaign.reading() as store:
            return [block for block in self._pending(store) if block.mode != "edit"]

    def _bundle(self, store: Store, messages: list[Message], mode: Mode) -> list[Block]:
        return bundling.bundle(
            self.campaign, store, messages, mode, bundling.fitting(self.adapter, self.adapter.markup)
        )

    def _reply(self, block: Block, *, dissolves: bool = False, may_stand_in: bool = False) -> None:
        self.shift.breathe()
        with self.shift.transaction() as store:
            store.blocks.update(block, status="sending", mode="reply", sent_at=self.shift.forum_now(), absences=0)
        try:
            receipt = self._post(block, may_stand_in=may_stand_in)
        except FateUnknown:
            raise
        except ForumError:
            with self.shift.transaction() as store:
                if dissolves:
                    bundling.dissolve(store, block)
                else:
                    store.blocks.update(block, status="pending", sent_at=block.sent_at)
            raise
        with self.shift.transaction() as store:
            _note_receipt(self.shift, store, block, receipt)

    def _post(self, block: Block, *, may_stand_in: bool) -> Receipt:
        """A stand-in bears the block's own reference, so the thread gets one or the other, once."""
        markup = self.adapter.markup
        try:
            return self.adapter.reply(block.thread, frame.framed(block.reference, block.text, markup), block.mention)
        except (Rejected, NotAllowed) as error:
            if not (may_stand_in and self._is_lasting(error)):
                raise
            told = phrase("bot.stood_in", reason=error.reason, lines=plain(block.text).split("\n"))
        with self.shift.transaction() as store:
            lines = bundling.stand_in(self.campaign, store, block)
        try:
            receipt = self.adapter.reply(block.thread, frame.framed(block.reference, lines, markup))
        except FateUnknown:
            self._tell_gm(told)
            raise
        self._tell_gm(told)
        return receipt

    def _tell_gm(self, told: Phrase) -> None:
        with self.shift.transaction() as store:
            self.campaign.tell_gm(store, self.shift.forum_now(), [told])

    def _append(self, block: Block) -> None:
        """Safe to repeat: the block is added only to a source, read a moment ago, that does not hold it."""
        self.shift.breathe()
        with self.campaign.reading() as store:
            post = store.posts.get(block.target or 0)
            handled = store.revisions.latest(post)
        is_stuck = self.row.write_failures >= FAILURES_BEFORE_REPLYING or post.fingerprint.startswith(intake.UNREAD)
        if post.deleted or handled is None or post.absences > 1 or (is_stuck and block.sent_at is None):
            self._fall_back(block)
            return
        if post.absences or self.shift.forum_now() < post.changed_at + self.shift.settings.settle:
            return
        try:
            before = self._present_source(post, block)
            if before is None:
                return
            if before != handled:
                self._read_again(post)
                return
            after = self._with_block(before, block)
            if after is None:
                self._fall_back(block)
                return
            with self.shift.transaction() as store:
                store.blocks.update(block, status="sending", sent_at=self.shift.forum_now(), absences=0)
            self._edit(block, post, before, after)
        except EditConflict:
            self._read_again(post)
        except NotAllowed:
            self._fall_back(block)

    def _present_source(self, post: PostRow, block: Block) -> Source | None:
        """None while an earlier attempt may stand in a text that is withheld from us."""
        try:
            return self.adapter.source(post.thread, post.post)
        except NotAllowed:
            if block.sent_at is None:
                raise
            return None
        except ForumError:
            # It may be gone, which only a read can tell.
            with self.shift.transaction() as store:
                sweep_soon(self.shift, store, post)
            raise

    def _edit(self, block: Block, post: PostRow, before: Source, after: Source) -> None:
        try:
            self.adapter.edit(post.thread, post.post, before, after)
        except FateUnknown:
            self._read_again(post)
            raise
        except ForumError:
            with self.shift.transaction() as store:
                store.blocks.update(block, status="pending", sent_at=None)
            raise
        self._read_again(post)
        try:
            written = self.adapter.source(post.thread, post.post)
        except NotAllowed:
            # The edit went through, so this must not be taken for a reason to reply instead.
            return
        skeleton = frame.strip(intake.own_words(written), block.reference.__eq__).blocks.get(block.reference)
        with self.shift.transaction() as store:
            if skeleton is not None:
                store.blocks.update(block, status="seen", host=post.id, skeleton=skeleton)
            elif written == before:
                # The forum took the edit and did nothing, as some do where the right is missing.
                store.blocks.update(block, status="pending", mode="reply", sent_at=None)

    def _with_block(self, source: Source, block: Block) -> Source | None:
        """The source with the block at its end, in the comment field if there is one. None if it cannot go there."""
        text = frame.framed(block.reference, block.text, source.markup)
        if source.comment is None:
            after = replace(source, text=markup.append(source.text, text, source.markup))
        else:
            after = replace(source, comment=markup.append(source.comment, text, source.markup))
        too_long = self.adapter.length(after.text if after.comment is None else after.comment) > self.adapter.max_length
        findable = block.reference in frame.strip(intake.own_words(after), block.reference.__eq__).blocks
        return after if findable and not too_long and block.reference not in f"{source.text}{source.comment}" else None

    def _read_again(self, post: PostRow) -> None:
        """Make the next poll fetch this post's source, however far back it is."""
        with self.shift.transaction() as store:
            store.posts.update(post, fingerprint="")
            sweep_soon(self.shift, store, post)

    def _fall_back(self, block: Block) -> None:
        with self.shift.transaction() as store:
            store.blocks.update(block, status="pending", mode="reply", sent_at=None)

    def _back_off(self, error: ForumError) -> None:
        failures = self.row.write_failures + 1
        wait = min(FIRST_RETRY * 2 ** min(failures - 1, 10), LONGEST_RETRY)
        wait = wait if error.retry_after is None else timedelta(seconds=error.retry_after)
        with self.shift.transaction() as store:
            store.threads.update(
                self.row, write_after=self.shift.forum_now() + wait, write_error=error.reason, write_failures=failures
            )
            if failures == FAILURES_BEFORE_TELLING:
                told = phrase("bot.unwritable", thread=self.row.thread, reason=error.reason)
                self.campaign.tell_gm(store, self.shift.forum_now(), [told])
