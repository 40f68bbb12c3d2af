"""Wording, pages and example games."""
