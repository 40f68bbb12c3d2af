import ast
from pathlib import Path

import pytest

from pbp.blocks.wording import Wording, catalogue

ROOT = Path(__file__).parents[2]


def errors_raised():
    """(key, argument names) of every call in the common part and the adapters that starts with a `forum.` key."""
    for path in [*ROOT.glob("pbp/forum/*.py"), *ROOT.glob("adapters/*.py")]:
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and call.args:
                first = call.args[0]
                for key in [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]:
                    if isinstance(key, ast.Constant) and str(key.value).startswith("forum."):
                        yield key.value, [keyword.arg for keyword in call.keywords if keyword.arg]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_error_has_wording_that_takes_its_arguments(language):
    raised, say = list(errors_raised()), Wording(language)
    assert len(raised) > 30
    for key, names in raised:
        assert len(say(key, **dict.fromkeys(names, 5))) > 30, key


def test_both_languages_have_the_same_keys():
    assert catalogue("forum", "en").keys() == catalogue("forum", "ru").keys()
