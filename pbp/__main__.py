"""`python -m pbp`."""

from pbp.cli import main

main()
