"""Dice, ledger and deadlines for forum play-by-post games."""
