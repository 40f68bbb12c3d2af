"""The GM's desk, the table's page and the practice table. They know no game and no forum."""
