"""One module a forum. The core finds them through the `pbp.adapters` entry points."""
