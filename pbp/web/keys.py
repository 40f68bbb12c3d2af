"""What opens the pages: the desk's password, kept as a hash, and each table's link."""

import secrets
from pathlib import Path
from threading import Lock

from pydantic import BaseModel
from werkzeug.security import check_password_hash, generate_password_hash

from pbp.phrase import phrase
from pbp.schema import Invalid
from pbp.setup.writing import write_atomically

FILE_NAME = "pbp-desk.json"


def same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode())


class _Stored(BaseModel):
    password_hash: str = ""
    links: dict[str, str] = {}
    """By campaign."""


class Keys:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder nothing outlives the process."""
        self._file = folder / FILE_NAME if folder else None
        self._lock = Lock()
        self._stored = _Stored()
        try:
            if self._file and self._file.exists():
                self._stored = _Stored.model_validate_json(self._file.read_bytes())
        except (OSError, ValueError):
            raise Invalid(phrase("web.error.keys_unreadable", path=str(self._file))) from None
        self.invitation = None if self._stored.password_hash else secrets.token_urlsafe(16)
        """Lets whoever can read the bot's terminal choose the password, once."""

    def is_password(self, password: str) -> bool:
        return bool(self._stored.password_hash) and check_password_hash(self._stored.password_hash, password)

    def set_password(self, password: str) -> None:
        with self._lock:
            self._save(password_hash=generate_password_hash(password))
            self.invitation = None

    def forget_password(self) -> None:
        with self._lock:
            self._save(password_hash="")
            self.invitation = secrets.token_urlsafe(16)

    def link(self, campaign: str, *, renew: bool = False) -> str:
        with self._lock:
            if renew or campaign not in self._stored.links:
                self._save(links=self._stored.links | {campaign: secrets.token_urlsafe(18)})
            return self._stored.links[campaign]

    def campaign_behind(self, link: str) -> str | None:
        return next((campaign for campaign, own in self._stored.links.items() if same(link, own)), None)

    def _save(self, **changes: object) -> None:
        stored = self._stored.model_copy(update=changes)
        if self._file:
            write_atomically(self._file, stored.model_dump_json().encode())
        self._stored = stored
