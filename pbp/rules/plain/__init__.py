"""Any game at all: dice, stars, deadlines and the GM's own pools."""

from pbp.rules.plain.system import Plain

__all__ = ["Plain"]
