"""Game systems. The core finds them through the `pbp.systems` entry points."""
