"""How a forum can fail. The class tells the bot what is safe to do next; the reason tells the GM what to fix."""

from typing import Any

from pbp.phrase import phrase


class ForumError(Exception):
    """A read that failed, or a write that was surely not stored. Either may be tried again later."""

    def __init__(self, key: str, /, *, retry_after: float | None = None, **arguments: Any) -> None:
        super().__init__(key, arguments)
        self.reason = phrase(key, **arguments)
        self.retry_after = retry_after


class LoginRefused(ForumError):
    """A wrong password or a CAPTCHA. Trying again could lock the account, so nobody does."""


class NotAllowed(ForumError):
    """The account may not do this here: a locked thread, no right to edit, a text over the limit."""


class Rejected(ForumError):
    """The forum turned a text down in its own words. They may mean a word filter, or only flood control."""


class EditConflict(ForumError):
    """The post is no longer what the caller read. Nothing was written."""


class FateUnknown(ForumError):
    """A write went out and no clear answer came back: it may or may not be stored."""
