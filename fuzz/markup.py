"""Any text can be read, written and appended to. Needs atheris: `python fuzz/markup.py [-max_total_time=60]`."""

import sys
from typing import get_args
from unicodedata import category

import atheris

with atheris.instrument_imports(include=["pbp", "markdown_it.rules_block"]):
    from pbp.markup import Markup, Span, append, read, write

# Coverage cannot see inside a regular expression, so the high bytes stand for whole pieces of markup.
PIECES = [
    *(f"[{slash}{name}]" for name in ("b", "quote", "code", "private", "spoiler", "img") for slash in ("", "/")),
    *(f"<{slash}{name}>" for name in ("b", "p", "li", "code", "script", "svg", "summary") for slash in ("", "/")),
    *("[roll 1d6]", '[url="', "](x)", "![", "**", "||", "```", "~~~", ">>> ", "> ", "- ", "1. ", "    ", "\n", "\n\n"),
    *("<!--", "-->", '<a href="', "<span class=private>", "<p class=quote>", "&#91;", "Я", "\u00a0", "\u2060\u2060"),
]
STYLES = ("plain", "bold", "tag")


def visible(text: str) -> str:
    return "".join(character for character in text if category(character)[0] not in "CZ")


def check(data: bytes) -> None:
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)
    lines = [[Span(part, STYLES[len(part) % 3]) for part in line.split("\t")] for line in text.split("\n")]
    for markup in get_args(Markup):
        block = write([[Span("🎲")], *lines], markup)
        assert visible(read(write(lines, markup), markup).text) == visible(text), (markup, text)
        post = read(append(text, block, markup), markup)
        start = post.text.find("🎲")
        assert visible(post.text[start:]) == "🎲" + visible(text), (markup, text)
        assert all(0 <= first < last <= start for first, last in post.hidden), (markup, text)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_total_time=60", "-timeout=3", "-max_len=60", *sys.argv[1:]], check)
    atheris.Fuzz()
