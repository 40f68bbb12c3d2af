"""What every game shares: entries, state, scenes, stars, requests and undo. No HTTP, SQL, clock or wording."""
