"""Storyteller d10 pools, with the house rules of the forum game «Трое из леса»."""

from pbp.rules.storyteller.system import Storyteller

__all__ = ["Storyteller"]
