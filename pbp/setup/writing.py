"""Creating and editing the configuration. The GM's comments stay, and a file that would not load is never saved.

Every function raises `Invalid`, and has then changed nothing.
"""

import os
import re
import tempfile
import tomllib
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from pbp import config as configuration
from pbp.config import Config, files
from pbp.game import roster
from pbp.phrase import phrase
from pbp.schema import Invalid, validate
from pbp.setup.probe import Forum
from pbp.tags.names import parts

OWNER_ONLY = 0o600
_CAST_KEYS = ("characters", "stat_blocks")
_LONGEST_INLINE = 100
_editing = RLock()


def current(path: Path) -> Config:
    """The configuration, or an empty one where there is no file yet: it still knows its `database_url`."""
    is_written = path.exists() or Path(f"{path}.txt").exists()
    return configuration.load(path) if is_written else configuration.parse({}, path.resolve().parent)


def edit(path: Path, change: Callable[[tomlkit.TOMLDocument], None]) -> Config:
    """Make any change to the file, which is created if it is missing."""
    with _editing:
        document = _read(path)
        change(document)
        return _save(path, document)


def add_campaign(path: Path, forum: Forum, campaign: Mapping[str, Any]) -> Config:
    """`campaign` is a `[[campaign]]` table without `forum`. An account that the file already has is used again."""
    with _editing:
        document, folder = _read(path), path.resolve().parent
        forums = document.setdefault("forums", tomlkit.table(is_super_table=True))
        name = _same_account(current(path), forum)
        secret = None
        if name is None:
            if len(forums) == 1:
                # With a second forum, a campaign that names none would no longer know its own.
                for other in document.get("campaign", []):
                    other.setdefault("forum", next(iter(forums)))
            stem = re.sub(r"\W", "-", forum.adapter)
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(each for each in names if each not in forums and not (folder / f"{each}.password").exists())
            secret = folder / f"{name}.password" if forum.password.strip() else None
            table = forum.table | ({"password_file": secret.name} if secret else {})
            forums[name] = inline(table) if isinstance(forums, InlineTable) else _section(table)
        _append(document, "campaign", {"name": campaign.get("name", ""), "forum": name, **campaign})
        _checked(path, document)
        if secret:
            write_atomically(secret, f"{forum.password.strip()}\n".encode())
        try:
            return _save(path, document)
        except Invalid:
            if secret:
                secret.unlink()
            raise


def save_sheet(path: Path, campaign: str, sheet: Mapping[str, Any], *, stat_block: bool = False) -> Config:
    """Add a sheet to the campaign of this key, or replace the one of the same name.

    A game under way takes it only through `Campaign.import_cast`, with the configuration that is returned.
    """
    with _editing:
        campaigns = current(path).campaigns
        index = next((at for at, each in enumerate(campaigns) if each.key == campaign), None)
        if index is None:
            raise Invalid(phrase("setup.no_such_campaign", name=campaign))
        config, key = campaigns[index], _CAST_KEYS[stat_block]
        new = validate(config.system.sheet_model, sheet)
        sheets = config.cast.stat_blocks if stat_block else config.cast.characters
        place = next((at for at, each in enumerate(sheets) if parts(each.name) == parts(new.name)), None)
        document: Any = _read(path)
        table = document["campaign"][index]
        if place is None:
            _append(table, key, sheet)
        else:
            # A value that means the same keeps the GM's spelling; and the ledger knows the character by this name.
            before, after = roster.as_data(sheets[place]), roster.as_data(new)
            same = {name for name in type(new).model_fields if before.get(name) == after.get(name)}
            _update(table[key][place], sheet, keep=same | {"name"})
        return _save(path, document)


def write_atomically(path: Path, data: bytes, mode: int = OWNER_ONLY) -> None:
    """The whole new file or the whole old one, whatever fails. Nobody else can read it before it has its `mode`."""
    target = path.resolve()
    with _explained(path):
        descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(name).chmod(mode)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(phrase("setup.unwritable", path=str(path), detail=error.strerror)) from None


def _read(path: Path) -> tomlkit.TOMLDocument:
    if not path.exists():
        return tomlkit.document()
    # This names the mistakes of a broken file better than the editor's own parser would.
    configuration.load(path)
    text = re.sub("(?m)^[ \t\u00a0]+", lambda indent: indent[0].replace("\u00a0", " "), files.read_text(path))
    try:
        return tomlkit.parse(text.rstrip("\n") + "\n")
    except TOMLKitError:
        raise Invalid(phrase("setup.not_editable", path=str(path))) from None


def _checked(path: Path, document: tomlkit.TOMLDocument) -> tuple[bytes, Config]:
    """What is validated is the very text that will be saved."""
    try:
        data = (tomlkit.dumps(document).strip("\n") + "\n").encode()
        table = tomllib.loads(data.decode())
    except (TOMLKitError, ValueError):
        raise Invalid(phrase("setup.not_editable", path=str(path))) from None
    if table != document.unwrap():
        raise Invalid(phrase("setup.not_editable", path=str(path)))
    return data, configuration.parse(table, path.resolve().parent)


def _save(path: Path, document: tomlkit.TOMLDocument) -> Config:
    data, config = _checked(path, document)
    # It holds the NPCs' numbers, so a new file is its owner's alone.
    write_atomically(path, data, path.stat().st_mode & 0o777 if path.exists() else OWNER_ONLY)
    return config


def _same_account(config: Config, forum: Forum) -> str | None:
    for name, known in config.bot.forums.items():
        if known.model_dump(exclude_defaults=True, include={*forum.table, "username", "options"}) == forum.table:
            try:
                if config.account(name).password == forum.password.strip():
                    return name
            except Invalid:
                continue
    return None


def _append(parent: MutableMapping[str, Any], key: str, table: Mapping[str, Any]) -> None:
    if not parent.get(key) and not isinstance(parent, InlineTable):
        parent.pop(key, None)
        parent[key] = tomlkit.aot()
    items = parent.setdefault(key, [])
    if isinstance(items, AoT):
        section = _section(table)
        section.trivia.indent = "\n"
        items.append(section)
    else:
        items.append(inline(table))


def _update(table: MutableMapping[str, Any], values: Mapping[str, Any], keep: set[str]) -> None:
    for key in [key for key in table if key not in values and key not in keep]:
        del table[key]
    for key, value in values.items():
        old = table.get(key)
        if key in keep or old == value:
            continue
        if isinstance(value, Mapping) and isinstance(old, MutableMapping) and not isinstance(old, InlineTable):
            _update(old, value, set())
        elif isinstance(old, AoT) and value:
            for row, new in zip(old, value, strict=False):
                _update(row, new, set())
            del old[len(value) :]
            for new in value[len(old) :]:
                _append(table, key, new)
        else:
            table[key] = inline(value)


def _section(values: Mapping[str, Any]) -> Table:
    table = tomlkit.table()
    for key, value in values.items():
        if key not in _CAST_KEYS:
            table[key] = inline(value)
    for key in _CAST_KEYS:
        for sheet in values.get(key, ()):
            _append(table, key, sheet)
    return table


def inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(inline, value))
        return array.multiline(len(array.as_string()) > _LONGEST_INLINE)
    return value
