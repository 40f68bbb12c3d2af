"""A campaign's `[campaign.notify]` section: channels beside the forum."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import model_validator

from pbp.config import files
from pbp.phrase import Refusal
from pbp.schema import BadValue, Invalid, Name, Schema
from pbp.tags.text import login

GM = ""
"""The GM as a recipient. No player can have this name."""


class Channel(Schema):
    """Where someone's Apprise addresses are kept. They hold tokens, so they never stand in the configuration."""

    env: Name | None = None
    file: Name | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _one_source(cls, data: Any, handler: Any) -> Any:
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict) or len(data) != 1 or "://" in str(data):
            raise BadValue("notify.one_source")
        return handler(data)

    def addresses(self, folder: Path) -> list[str]:
        """Separated by white space; a line that begins with `#` is a comment. Raises `Refusal` if there is none."""
        try:
            text = (
                os.environ.get(self.env, "")
                if self.env
                else files.read_text(folder / Path(self.file or "").expanduser())
            )
        except Invalid:
            text = ""
        found = [word for line in text.splitlines() if not line.lstrip().startswith("#") for word in line.split()]
        if not found:
            raise Refusal("notify.no_variable" if self.env else "notify.no_file")
        return list(dict.fromkeys(found))


class NotifySettings(Schema):
    gm: Channel | None = None
    players: dict[Name, Channel] = {}
    """By forum name."""
    reminders: Literal["beside", "instead"] = "beside"
    """Whether the thread too gets the reminders of a player who has a channel."""

    def channel(self, recipient: str) -> Channel | None:
        if recipient == GM:
            return self.gm
        return next((channel for name, channel in self.players.items() if login(name) == login(recipient)), None)
