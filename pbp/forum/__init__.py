"""What the bot asks of a forum, and the parts that adapters share."""
