"""Core d20: checks, saves and attacks, shaped by a table of conditions."""

from pbp.rules.d20.system import D20

__all__ = ["D20"]
