"""Reading a post's own words out of its markup, and writing text that no forum takes for markup."""

from .model import GAP, Line, Markup, Readable, Span
from .posts import append, read
from .writing import write

__all__ = ["GAP", "Line", "Markup", "Readable", "Span", "append", "read", "write"]
