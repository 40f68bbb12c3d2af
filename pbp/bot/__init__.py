"""The running bot: poll, publish, schedule."""
