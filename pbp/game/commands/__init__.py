"""The tags that every game has."""
