"""The example games that ship with pbp."""

import tomllib
from importlib.resources import files

from tests.table import Table

_FOLDER = files("pbp.templates") / "examples"
EXAMPLES = sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir() if file.name.endswith(".toml"))


def transcript(name):
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def example_table(name, **settings):
    """An example's campaign, with nothing played yet."""
    return Table(transcript(name)["campaign"], **settings)
