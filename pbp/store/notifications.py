"""Messages on their way to one person's own channels."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pbp.phrase import Phrase
from pbp.store import tables
from pbp.store.rows import Rows, query

Fate = Literal["sent", "unknown"]


@dataclass(frozen=True)
class Notification:
    message: int
    recipient: str
    """A player's forum name, or empty for the GM."""
    due: datetime
    status: Literal["waiting", "sent", "failed", "dropped"] = "waiting"
    attempts: int = 0
    fates: dict[str, Fate] = field(default_factory=dict)
    """By a digest of the address. One that is listed here is never tried again."""
    error: Phrase | None = None
    id: int = 0


class Notifications(Rows[Notification]):
    table, record = tables.notifications, Notification
    _waiting = query(table, table.c.status == "waiting")

    def waiting(self, recipient: str | None = None) -> list[Notification]:
        return [each for each in self.fetch(self._waiting) if recipient in (None, each.recipient)]

    def has_reached_anyone(self, message: int) -> bool:
        return any("sent" in each.fates.values() for each in self.where(self.table.c.message == message))

    def last_tried(self, recipient: str) -> Notification | None:
        columns = self.table.c
        return self.first(columns.recipient == recipient, columns.attempts > 0, order=[columns.id.desc()])
