"""The base of everything that people write in a file, and how its mistakes are put into words."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError, model_validator
from pydantic_core import ErrorDetails

from pbp.phrase import Phrase, Refusal, phrase
from pbp.tags.names import Names, closest
from pbp.tags.times import LONGEST, parse_duration

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

_CAUSES = {
    "missing": "missing",
    "int": "whole_number",
    "float": "number",
    "bool": "yes_or_no",
    "string_too_short": "empty",
    "too_short": "empty",
    "string_too_long": "too_long",
    "string_type": "text",
    "list": "list",
    "tuple": "list",
    "dict": "table",
    "model": "table",
    "datetime": "time",
    "timezone": "time",
    "greater_than": "too_small",
    "less_than": "too_big",
    "literal": "choice",
}


class BadValue(Refusal, ValueError):
    """Raised in a validator, so that pydantic adds the key's path to our own reason."""


class Invalid(Exception):
    """A file that cannot be used, with every mistake found in it."""

    def __init__(self, *problems: Phrase) -> None:
        super().__init__(*problems)
        self.problems = list(problems)


class Schema(BaseModel):
    """Frozen, and strict about keys: a misspelt one is named along with the likely meaning."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            check_keys(data, [field.alias or name for name, field in cls.model_fields.items()])
        return data


def check_keys(data: Iterable[str], known: Sequence[str]) -> None:
    for key in data:
        if key not in known:
            raise BadValue("config.unknown_key", key=key, suggestion=closest(key, known))


def named(names: Names[T], text: Any) -> T:
    """For validators: the thing that a file names, in either language."""
    try:
        found = names.find(str(text))
    except Refusal:
        found = None
    if found is None:
        suggestion = names.suggest(str(text))
        raise BadValue("config.unknown_name", kind=phrase(names.kind), word=str(text), suggestion=suggestion)
    return found


def keyed_by(names: Names[str]) -> Callable[[Any], Any]:
    """A "before" validator for a table whose keys may be spelt in either language."""

    @lru_cache(maxsize=1024)
    def canonical(text: str) -> str:
        return named(names, text)

    def rekey(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        keys = [canonical(str(key)) for key in table]
        if repeated := [typed for typed, key in zip(table, keys, strict=True) if keys.count(key) > 1]:
            raise BadValue("config.repeated", words=repeated)
        return dict(zip(keys, table.values(), strict=True))

    return rekey


def validate(model: type[M], data: Any, path: Sequence[str | int] = ()) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Invalid(*(problem([*path, *found["loc"]], _cause(found)) for found in error.errors())) from None


def problem(path: Sequence[str | int], cause: Phrase) -> Phrase:
    """A mistake and where it is. Items are counted from 1, as people count them."""
    steps = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return phrase("config.problem", path=steps.lstrip("."), cause=cause)


def _cause(error: ErrorDetails) -> Phrase:
    context = error.get("ctx", {})
    if isinstance(context.get("error"), Refusal):
        reason: Phrase = context["error"].reason
        return reason
    cause = next((cause for start, cause in _CAUSES.items() if error["type"].startswith(start)), None)
    if cause == "choice":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return phrase("config.choice", choices=choices, suggestion=closest(str(error["input"]), choices))
    if cause is None:
        return phrase("config.other", detail=error["msg"])
    return phrase(f"config.{cause}", limit=str(next(iter(context.values()), "")))


def _duration(value: Any) -> timedelta:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = f"{value}h"
    length = value if isinstance(value, timedelta) else parse_duration(str(value))
    if length is None or length > LONGEST:
        raise BadValue("config.duration")
    return length


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def _lower(value: Any) -> Any:
    return value.strip().casefold() if isinstance(value, str) else value


ANY_CASE = BeforeValidator(_lower)
"""For a value that is one of a few fixed words."""
Duration = Annotated[timedelta, BeforeValidator(_duration)]
"""`"72h"`, `"3d"`, or a bare number of hours."""
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
NameList = Annotated[list[Name], BeforeValidator(_as_list)]
"""One name may stand without its brackets."""
