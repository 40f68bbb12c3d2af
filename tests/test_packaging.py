import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "pbp").rglob("*.py")}
    found |= {".".join(("pbp", *file.parent.relative_to(ROOT).parts)) for file in (ROOT / "adapters").rglob("*.py")}
    assert set(listed) == found | {"pbp.templates"}
