"""Every example tag in the docs is run, and must be understood. The state of the game may still refuse it."""

import re
from pathlib import Path

import pytest

from pbp.dice import checkable
from tests.examples import EXAMPLES, example_table

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
UNREAD = ("tags.", "dice.", "game.no_such_tag")
NOT_OF_A_GAME = {"writing-a-system", "writing-an-adapter"}
"""Their tags belong to the reader's own system, which tests/plain plays, or to a forum's markup."""


def tags_in(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    return [code.replace("\\|", "|") for code in re.findall(r"`([^`\n]+)`", prose) if re.fullmatch(r"\[.+\]", code)]


def is_toml(code):
    return bool(re.fullmatch(r'\[+(desk|forums|campaign)[\w.]*\]+|\["[^]]*\]', code))


@pytest.mark.parametrize("page", [page for page in PAGES if page.stem not in NOT_OF_A_GAME], ids=lambda page: page.name)
def test_every_example_tag_is_understood(page):
    table = example_table(page.stem if page.stem in EXAMPLES else "conan", allow_reported_dice=True)
    gm, hero = table.game.gm.name, table.game.heroes()[0]
    for text in [code for code in tags_in(page) if not is_toml(code)]:
        attempts = [table.post(hero.player, text, None)]
        if attempts[0].errors:
            attempts.append(table.post(gm, text, None))
        assert attempts[0].block, f"{text} is no tag"
        assert not any("обработать" in each.block or "be handled" in each.block for each in attempts), text
        unread = [error for error in attempts[-1].errors if error.startswith(UNREAD)]
        # A bare roll needs a call from the GM, which the page describes beside it.
        assert not unread or text in ("[roll]", "[бросок]"), attempts[-1].block


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_printed_dice_method_is_the_real_one():
    namespace = {}
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/checkable-dice.md").read_text("utf-8"), re.DOTALL)[1], namespace
    )
    for draw, sides in enumerate((2, 6, 20, 100, 1_000_000), 1):
        assert namespace["face"](b"seed", draw, sides) == checkable.face(b"seed", draw, sides)
