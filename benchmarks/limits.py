"""Hostile posts through the whole intake, under a 512 MB cap: how soon each limit refuses, and how time grows."""

import resource
import time
from datetime import UTC, datetime

from pbp.bot.replay import Item, Replay

NOW = datetime(2027, 1, 4, tzinfo=UTC)
CAMPAIGN = {"name": "x", "system": "conan", "gm": ["gm"], "characters": [{"name": "Renzo", "player": "renzo"}]}
QUOTES = {"bbcode": "[quote]", "markdown": "> ", "html": "<q>"}
"""100,000 of `<blockquote>` would be refused for their size before they were read."""

LIMITS = {
    "100 tags a post": "[roll 1d6]" * 10_000,
    "1,000 characters a tag": f"[roll {'1+' * 400_000}1]",
    "1,000 dice a tag": "[roll 1001d6]",
    "1,000,000 sides": "[roll 1d1000001]",
    "32 nested brackets": f"[roll {'(' * 400}1{')' * 400}]",
    "1 MB a post": "[roll 1d6] " * 1_000_000,
}


def handle(text: str, markup: str = "bbcode") -> tuple[float, int]:
    """The best of three times, and how many tags were refused."""
    times = []
    for _ in range(3):
        replay = Replay({"campaign": CAMPAIGN | {"markup": markup}, "until": NOW})
        started = time.perf_counter()
        result = replay.post(Item(id="1", author="renzo", at=NOW, text=text))
        times.append(time.perf_counter() - started)
        if any(entry.flags for entry in result.entries):
            raise SystemExit(f"a post was set aside: {text[:40]!r}")
    return min(times), sum(bool(answer.refusal) for answer in result.answers)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
    for name, text in LIMITS.items():
        seconds, refusals = handle(text)
        print(f"{name:<26} {'refused' if refusals else 'NOT REFUSED'} in {seconds:.2f} s")
    print("Ten times the input, from 10,000 to 100,000 pieces:")
    for markup, quote in QUOTES.items():
        for name, piece in (("unclosed brackets", "[a "), ("unclosed tags", "[roll "), ("nested quotes", quote)):
            small, large = handle(piece * 10_000, markup)[0], handle(piece * 100_000, markup)[0]
            print(f"  {markup:<9} {name:<18} {large / small:4.1f} times as long ({large:.2f} s)")


if __name__ == "__main__":
    main()
