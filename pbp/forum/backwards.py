"""Reading a thread from its newest post back, without a hole, on forums that can list it that way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from pbp.forum.contract import Mark, Post, Reading
from pbp.forum.errors import ForumError
from pbp.forum.paging import ATTEMPTS, reaches

OVERLAP = 3
"""How many entries of one batch the next must ask for again, so that a few deletions between them do no harm."""


@dataclass(frozen=True)
class Batch:
    slots: Sequence[str]
    """The id of every entry, visible or not."""
    posts: Sequence[Post]
    """The visible ones, oldest first."""
    now: datetime
    earlier: str | None
    """The cursor of the batch before this one; None at the start of the thread."""


def read_backwards(fetch: Callable[[str], Batch], back_to: Mark | None) -> Reading:
    """`fetch("")` gives the newest batch. Two batches that share an entry have nothing between them."""
    for _ in range(ATTEMPTS):
        newest = batch = fetch("")
        posts, seen = list(batch.posts), set(batch.slots)
        # Only the oldest post counts: one that was moved in from another thread keeps its old date.
        while batch.earlier is not None and not reaches(batch.posts[:1], back_to):
            batch = fetch(batch.earlier)
            is_stuck = batch.earlier is not None and seen.issuperset(batch.slots)
            if is_stuck or seen.isdisjoint(batch.slots):
                break
            posts[:0] = [post for post in batch.posts if post.id not in seen]
            seen.update(batch.slots)
        else:
            posts.sort(key=lambda post: post.created)
            return Reading(posts, max([newest.now, *(post.created for post in posts[-1:])]))
    raise ForumError("forum.thread_moving")
