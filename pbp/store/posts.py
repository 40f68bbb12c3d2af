"""What is known of each thread and post, and every version of a post's source that was seen."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam

from pbp.forum.contract import Post, Source
from pbp.phrase import Phrase
from pbp.store import tables
from pbp.store.rows import Rows, query


@dataclass(frozen=True)
class ThreadRow:
    thread: str
    founding: bool = False
    """It was there when the campaign began, so `start_after` applies to it."""
    joined_at: datetime | None = None
    """Posts older than this are history."""
    hint: str = ""
    read_at: datetime | None = None
    """When it was last read whole, by the forum's clock."""
    swept_at: datetime | None = None
    read_error: Phrase | None = None
    source_failures: int = 0
    write_after: datetime | None = None
    write_error: Phrase | None = None
    write_failures: int = 0


@dataclass(frozen=True)
class PostRow:
    thread: str
    post_id: str
    created: datetime
    author: str
    author_id: str | None
    url: str
    fingerprint: str
    changed_at: datetime
    memory: dict[str, Any] = field(default_factory=dict)
    absences: int = 0
    deleted: bool = False
    id: int = 0

    @property
    def post(self) -> Post:
        return Post(self.post_id, self.author, self.author_id, self.created, self.fingerprint, self.url)


@dataclass(frozen=True)
class Revision:
    post: int
    seen_at: datetime
    source: dict[str, Any]
    id: int = 0


class Threads(Rows[ThreadRow]):
    table, key, record = tables.threads, "thread", ThreadRow


class Posts(Rows[PostRow]):
    table, record = tables.posts, PostRow
    _in_thread = table.c.thread == bindparam("thread")
    _newest_first = table.c.created.desc(), table.c.id.desc()
    _named = query(table, _in_thread, table.c.created == bindparam("created"), table.c.post_id == bindparam("post"))
    _since = query(table, _in_thread, table.c.created >= bindparam("created"), order=[table.c.created])
    _newest = query(table, _in_thread, ~table.c.deleted, order=_newest_first, limit=1)
    _newest_by = query(
        table, _in_thread, ~table.c.deleted, table.c.author == bindparam("author"), order=_newest_first, limit=1
    )

    def find(self, thread: str, post: Post) -> PostRow | None:
        """Some forums reuse ids, so the creation time is part of a post's name."""
        return self.fetch_first(self._named, thread=thread, created=post.created, post=post.id)

    def since(self, thread: str, created: datetime) -> list[PostRow]:
        return self.fetch(self._since, thread=thread, created=created)

    def newest(self, thread: str, author: str | None = None) -> PostRow | None:
        if author:
            return self.fetch_first(self._newest_by, thread=thread, author=author)
        return self.fetch_first(self._newest, thread=thread)


class Revisions(Rows[Revision]):
    table, record = tables.revisions, Revision
    _latest = query(table, table.c.post == bindparam("post"), order=[table.c.id.desc()], limit=1)

    def latest(self, post: PostRow) -> Source | None:
        found = self.fetch_first(self._latest, post=post.id)
        return Source(**found.source) if found else None

    def keep(self, post: PostRow, source: Source, now: datetime) -> None:
        if self.latest(post) != source:
            self.add(Revision(post.id, now, asdict(source)))
