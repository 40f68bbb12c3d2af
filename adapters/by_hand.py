"""Any forum that the bot neither reads nor writes: the GM enters its posts at the desk."""

from datetime import datetime, timedelta
from typing import get_args

from pbp.forum.contract import Access, Account, Adapter, Mark, Post, Reading, Source
from pbp.forum.errors import ForumError
from pbp.markup.model import Markup


class ByHand(Adapter):
    markup = "bbcode"
    needs = "none"
    time_step = timedelta(minutes=1)
    option_names = frozenset({"markup"})
    is_read = False

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        if account.options.get("markup", self.markup) not in get_args(Markup):
            raise ForumError("dm.bad_option", option="markup", choices=get_args(Markup))

    def read(self, thread: str, back_to: Mark | None, hint: str = "") -> Reading:
        raise ForumError("dm.never_read")

    def source(self, thread: str, post: Post) -> Source:
        raise ForumError("dm.never_read")

    def exists(self, thread: str, post_id: str, created: datetime) -> bool:
        raise ForumError("dm.never_read")

    def access(self, thread: str) -> Access:
        raise ForumError("dm.never_read")
