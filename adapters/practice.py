"""A forum that lives in memory, with a clock that can be moved on. The practice table plays on it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import count
from threading import RLock

from pbp.forum.contract import Access, Account, Adapter, Mark, Post, Reading, Receipt, Source
from pbp.forum.errors import EditConflict, ForumError


class Practice(Adapter):
    markup = "bbcode"
    needs = "none"

    def __init__(self, account: Account, frozen_at: datetime | None = None) -> None:
        """With `frozen_at`, time passes only by `advance`."""
        super().__init__(account)
        self._frozen_at = frozen_at
        self._ahead = timedelta()
        self._threads: dict[str, dict[str, Post]] = {}
        self._ids = count(1)
        self._lock = RLock()

    def now(self) -> datetime:
        return (self._frozen_at or datetime.now(UTC)) + self._ahead

    def advance(self, span: timedelta) -> None:
        with self._lock:
            self._ahead += span

    def posts(self, thread: str) -> list[Post]:
        with self._lock:
            return list(self._threads.get(thread, {}).values())

    def post(self, thread: str, author: str, text: str) -> Post:
        with self._lock:
            blank = Post(str(next(self._ids)), author, f"id-{author}", self.now(), "")
            return self._store(thread, blank, Source(text, self.markup))

    def rewrite(self, thread: str, post_id: str, text: str) -> Post:
        with self._lock:
            return self._store(thread, self._threads[thread][post_id], Source(text, self.markup))

    def delete(self, thread: str, post_id: str) -> None:
        with self._lock:
            del self._threads[thread][post_id]

    def read(self, thread: str, back_to: Mark | None, hint: str = "") -> Reading:
        with self._lock:
            posts = self.posts(thread)
            reached = [
                at
                for at, post in enumerate(posts)
                if back_to and (post.id == back_to.id or post.created < back_to.created)
            ]
            return Reading(posts[max(reached, default=0) :], self.now())

    def source(self, thread: str, post: Post) -> Source:
        with self._lock:
            found = self._threads.get(thread, {}).get(post.id)
        if found is None or found.source is None:
            raise ForumError("bot.practice_no_post")
        return found.source

    def exists(self, thread: str, post_id: str, created: datetime) -> bool:
        return any(post.id == post_id for post in self.posts(thread))

    def access(self, thread: str) -> Access:
        return Access(thread, can_reply=True, can_edit_others=True)

    def reply(self, thread: str, text: str, mention: Sequence[str] = ()) -> Receipt:
        return Receipt(self.post(thread, self.account.username or "pbp", text).id)

    def edit(self, thread: str, post: Post, before: Source, after: Source) -> None:
        with self._lock:
            if self.source(thread, post) != before:
                raise EditConflict("bot.practice_conflict")
            self.rewrite(thread, post.id, after.text)

    def _store(self, thread: str, post: Post, source: Source) -> Post:
        post = replace(post, source=source, fingerprint=sha256(source.text.encode(errors="replace")).hexdigest())
        self._threads.setdefault(thread, {})[post.id] = post
        return post
