"""Small games with known answers. A key is a dotted path into `pbp replay --json`, with `#`, `~` or `!~` after it."""

import tomllib
from datetime import timedelta
from pathlib import Path

import pytest

from pbp.bot.replay import Replay
from tests.table import START

FILES = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in Path(__file__).parent.glob("*.toml")}
CASTS = FILES.pop("casts")
CASES = [
    pytest.param(CASTS[case.get("cast", suite["cast"])], case, id=f"{name}: {case['name']}")
    for name, suite in sorted(FILES.items())
    for case in suite["case"]
]
TESTS = {
    "": lambda found, wanted: found == wanted,
    "#": lambda found, wanted: len(found) == wanted,
    "~": lambda found, wanted: wanted in found,
    "!~": lambda found, wanted: wanted not in found,
}


def at(hours):
    return START + timedelta(seconds=round(hours * 3600))


@pytest.mark.parametrize(("cast", "case"), CASES)
def test_case(cast, case):
    campaign = cast | case.get("campaign", {}) | {"characters": cast["characters"] + case.get("extra", [])}
    items, hours = [], -1 / 60
    for number, post in enumerate(case["posts"], 1):
        item = {"id": number, "dice": [], **post}
        hours = item.pop("h", hours + 1 / 60)
        item |= {"at": at(hours), "author": item.pop("by"), "dice": None if item["dice"] == "random" else item["dice"]}
        items.append(item)
    output = Replay({"campaign": campaign, "posts": items, "until": at(case.get("until", hours))}).play().summary()
    for key, wanted in case["expect"].items():
        path, found = key.rstrip("#~!"), output
        for step in path.split("."):
            found = found[int(step) if isinstance(found, list) else step]
        assert TESTS[key[len(path) :]](found, wanted), f"{key}: {found!r}"
