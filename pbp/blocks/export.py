"""The ledger as a file: CSV for a spreadsheet, JSON for programs. Call these inside `Campaign.reading`."""

import csv
import io
import json
import re
from collections.abc import Iterator

from pbp.blocks import accounts
from pbp.blocks.wording import Wording
from pbp.game.entry import FORMAT, Entry, net_moves
from pbp.game.game import Game

_NEVER_EXPORTED = "seeds"
_COLUMNS = ("number", "time", "author", "character", "scene", "kind", "tag", "story", "dice", "moves", "fate", "post")
# A spreadsheet of another language splits a row at the other separator and heeds no quotes, so a cell may start there.
_FORMULA_START = re.compile(r"""(?:^[\s"]*+|[,;\t\r\n]"*+)(?=[-=+@－＝＋＠])""")
_LONGEST_CELL = 20_000
_SEPARATORS = {"ru": ";", "en": ","}
"""Excel splits by the list separator of the computer's own language."""


def as_json(game: Game, *, public: bool) -> bytes:
    entries = [entry.model_dump(mode="json", exclude_defaults=True) for entry in _entries(game, public)]
    head = {"campaign": game.settings.name, "system": game.settings.system, "format": FORMAT, "public": public}
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in entries)
    # One entry a line, so that a person can read it too.
    return f'{json.dumps(head, ensure_ascii=False)[:-1]}, "entries": [\n{lines}\n]}}\n'.encode(errors="replace")


def as_csv(game: Game, wording: Wording, *, public: bool, separator: str | None = None) -> bytes:
    """One row an entry that has anything to tell, with a column of numbers for each shared pool's change."""
    pools = [currency for currency in game.currencies.values() if not currency.personal and not currency.fleeting]
    file = io.StringIO()
    # Every text is quoted, so that no other separator can open a new cell in the middle of one.
    writer = csv.writer(file, delimiter=separator or _SEPARATORS[wording.language], quoting=csv.QUOTE_NONNUMERIC)
    titles = [wording(f"export.{column}", zone=str(wording.zone)) for column in _COLUMNS]
    writer.writerow(map(_inert, [*titles, *(wording.text(pool.label) for pool in pools)]))
    for entry in _entries(game, public):
        story, moved = accounts.story(entry), accounts.movements(game, entry)
        if not (story or moved):
            continue
        fate, moves = accounts.fate(game, entry), net_moves([entry])
        texts = (
            f"{entry.at.astimezone(wording.zone):%Y-%m-%d %H:%M:%S}",
            entry.author,
            entry.actor,
            entry.scene_title,
            entry.kind,
            f"[{entry.tag}]" if entry.tag else "",
            "\n".join(map(wording.text, story)),
            " ".join(wording("export.die", sides=sides, face=face) for sides, face in entry.draws),
            "\n".join(map(wording.text, moved)),
            wording.text(fate) if fate else "",
            entry.origin.url if entry.origin else "",
        )
        changes = [moves[pool.key][1] - moves[pool.key][0] if pool.key in moves else "" for pool in pools]
        writer.writerow([entry.number, *map(_inert, texts), *changes])
    # Without the byte order mark, Excel reads Cyrillic in the computer's old code page.
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _entries(game: Game, public: bool) -> Iterator[Entry]:
    for entry in game.state.entries:
        kept = [change for change in entry.changes if change.table != _NEVER_EXPORTED]
        yield entry.public() if public else entry.changed(changes=kept)


def _inert(text: str) -> str:
    return _FORMULA_START.sub(r"\g<0>'", text.replace("\x00", " ")[:_LONGEST_CELL])
