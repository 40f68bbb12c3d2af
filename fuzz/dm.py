"""Fuzz the reading of DM.am pages: python fuzz/dm.py. A page is read or refused, and what is read makes sense."""

import sys
from datetime import UTC, datetime

import atheris

with atheris.instrument_imports(include=["pbp.adapters"]):
    from pbp.adapters.dm import DM

    from pbp.blocks.wording import Wording
    from pbp.forum.contract import Account
    from pbp.forum.errors import ForumError

# Coverage cannot see inside a regular expression, so the high bytes stand for whole pieces of a page.
PIECES = [
    *(f"\n{names}\n04.09.2023 21:4{minute}\n=\n" for names in ("DungeonMaster gm", "Я old bob") for minute in "123"),
    *("\n01.01.0001 00:00\n=\n", "\n31.12.9999 23:59\n=\n", "\n31.02.2023 25:61\n", "\n=\n", "\n"),
    *("\nРезультат броска ", "\nРезультаты бросков:\n1) ", "\n2*) ", "2D20", "1D6", "3D10E", ": ", " + ", " = ", ">=7"),
    *("\nОтредактировано 04.09.2023 в 22:00\n", "\nСообщение мастеру:", "\nОт лица:", "\nНе было ни одного хода.\n"),
    *("<p>", "<br>", "<blockquote>", "<span class=private>", "</span>", "<img>", "&#xD800;", "[roll 1d6]", "\u00a0"),
]
ARCHIVE = b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\nContent-Type: text/html\n'
NOW = datetime(2024, 1, 1, tzinfo=UTC)
ADAPTER, WORDING = DM(Account("https://dm.test/")), Wording("ru")


def check(data: bytes) -> None:
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)
    for page in (text, data, ARCHIVE + text.encode()):
        try:
            room = ADAPTER.read_page("1/2", page, NOW, ["old bob"])
        except ForumError as error:
            assert WORDING.text(error.reason)
            continue
        assert len({post.id for post in room.posts}) == len(room.posts), page
        assert [post.created for post in room.posts] == sorted(post.created for post in room.posts), page
        for post in room.posts:
            assert post.author and post.source and "\x00" not in post.author + post.source.text, page
            assert all(1 <= face <= sides for sides, face in post.dice), page
            (post.author + post.source.text).encode()


if __name__ == "__main__":
    atheris.Setup(
        [sys.argv[0], "-max_total_time=60", "-timeout=3", "-max_len=60", "-len_control=0", *sys.argv[1:]], check
    )
    atheris.Fuzz()
