"""Conan 2d20, with the first table's house rules."""

from pbp.rules.conan.system import Conan

__all__ = ["Conan"]
