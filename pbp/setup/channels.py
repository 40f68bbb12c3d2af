"""Giving someone a notification channel. The address holds a token, so it goes into a file of its own."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import tomlkit

from pbp.config.notify import GM
from pbp.setup import writing
from pbp.tags.text import login


def save(path: Path, at: int, recipient: str, address: str) -> None:
    """For the campaign at this place in the file. It takes the place of whatever channel the recipient had."""
    file = _file(path, at, recipient)
    writing.write_atomically(file, f"{address}\n".encode())
    writing.edit(path, lambda document: _put(document, at, recipient, file.name))


def remove(path: Path, at: int, recipient: str) -> None:
    """A file that the GM named by hand stays, since something else may read it."""
    writing.edit(path, lambda document: _put(document, at, recipient, None))
    _file(path, at, recipient).unlink(missing_ok=True)


def _file(path: Path, at: int, recipient: str) -> Path:
    """Named by a digest, since a forum name may hold anything."""
    owner = repr((path.name, writing.current(path).campaigns[at].key, login(recipient)))
    return path.resolve().parent / f"{sha256(owner.encode()).hexdigest()[:12]}.notify"


def _put(document: Any, at: int, recipient: str, file: str | None) -> None:
    campaign = document["campaign"][at]
    table, key = _inner(campaign, "notify"), "gm"
    if recipient != GM:
        table = _inner(table, "players")
        key = next((name for name in table if login(name) == login(recipient)), recipient)
    if file:
        table[key] = writing.inline({"file": file})
    else:
        table.pop(key, None)


def _inner(table: Any, key: str) -> Any:
    if key not in table:
        table[key] = tomlkit.inline_table()
    return table[key]
