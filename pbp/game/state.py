"""State: a fold of the ledger's changes. Folding runs no rules, so a rule fixed later never rewrites the past."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, TypeVar, overload

from pydantic import TypeAdapter

from pbp.game.entry import Entry

T = TypeVar("T")

_PAGE = 32


class Table(Generic[T]):
    """One kind of record in the state. Its name is stored in the ledger, so it never changes."""

    soft_names: ClassVar[set[str]] = set()

    def __init__(self, name: str, kind: type[T], *, soft: bool = False) -> None:
        """An undo leaves a `soft` record alone if it has changed since; any other such record blocks the undo."""
        self.name = name
        self.adapter = TypeAdapter(kind)
        if soft:
            self.soft_names.add(name)


class Entries(Sequence[Entry]):
    """A list that can be packed, to a small fraction of its size. Whatever is then read is unpacked by the page."""

    def __init__(self) -> None:
        self._slots: list[Entry | None] = []
        self._pages: list[bytes] = []
        self._packed = 0
        """How many entries the pages hold as they now are."""
        self._has_loose = False

    def append(self, entry: Entry) -> None:
        self._slots.append(entry)
        self._has_loose = True

    def pop(self) -> Entry:
        entry = self[-1]
        self._slots.pop()
        self._packed = min(self._packed, len(self))
        return entry

    def pack(self) -> None:
        """Entries read afterwards are equal to those read before, but are other objects."""
        if not self._has_loose:
            return
        if self._packed < len(self):
            first = self._packed // _PAGE
            pages = (self[start : start + _PAGE] for start in range(first * _PAGE, len(self), _PAGE))
            self._pages[first:] = [
                zlib.compress("\n".join(each.model_dump_json(exclude_defaults=True) for each in page).encode())
                for page in pages
            ]
        self._slots, self._packed, self._has_loose = [None] * len(self), len(self), False

    def __len__(self) -> int:
        return len(self._slots)

    @overload
    def __getitem__(self, index: int) -> Entry: ...

    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...

    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [self._slots[each] or self._unpack(each) for each in range(len(self))[index]]
        return self._slots[index] or self._unpack(index % len(self))

    def __iter__(self) -> Iterator[Entry]:
        return (entry or self._unpack(index) for index, entry in enumerate(self._slots))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def _unpack(self, index: int) -> Entry:
        page, place = divmod(index, _PAGE)
        bodies = zlib.decompress(self._pages[page]).split(b"\n")[: self._packed - page * _PAGE]
        entries = [Entry.model_validate_json(body) for body in bodies]
        self._slots[page * _PAGE : page * _PAGE + len(entries)] = entries
        self._has_loose = True
        return entries[place]


class State:
    def __init__(self) -> None:
        self.entries = Entries()
        self._tables: dict[str, dict[str, Any]] = {}
        self._parsed: dict[tuple[Table[Any], str], tuple[Any, Any]] = {}

    def apply(self, entry: Entry) -> None:
        if entry.number != len(self.entries) + 1:
            raise ValueError(f"entry {entry.number} cannot follow entry {len(self.entries)}")
        self.entries.append(entry)
        for change in entry.changes:
            self.write(change.table, change.key, change.after)

    def rewind(self, count: int) -> None:
        """Forget all but the first `count` entries, because the transaction that made the others failed."""
        while len(self.entries) > count:
            for change in reversed(self.entries.pop().changes):
                self.write(change.table, change.key, change.before)

    def write(self, table: str, key: str, value: Any) -> None:
        if value is None:
            self._tables.get(table, {}).pop(key, None)
        else:
            self._tables.setdefault(table, {})[key] = value

    def raw(self, table: str, key: str) -> Any:
        return self._tables.get(table, {}).get(key)

    def get(self, table: Table[T], key: str | int) -> T | None:
        raw = self.raw(table.name, str(key))
        if raw is None:
            self._parsed.pop((table, str(key)), None)
            return None
        cached = self._parsed.get((table, str(key)))
        if cached is None or cached[0] is not raw:
            cached = self._parsed[table, str(key)] = raw, table.adapter.validate_python(raw)
        value: T = cached[1]
        return value

    def all(self, table: Table[T]) -> dict[str, T]:
        """A copy, so the table may be changed while it is walked. Its order is no part of the state."""
        keys = sorted(self._tables.get(table.name, ()), key=lambda key: (len(key) if key.isdigit() else 0, key))
        return {key: value for key in keys if (value := self.get(table, key)) is not None}

    def entry(self, number: int) -> Entry | None:
        return self.entries[number - 1] if 1 <= number <= len(self.entries) else None

    def newest_first(self, after: int = 0) -> Iterator[Entry]:
        return (self.entries[index] for index in range(len(self.entries) - 1, after - 1, -1))
