"""The database: the ledger, what is known of each post, and the outbox."""
