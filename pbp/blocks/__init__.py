"""From phrases to the text of a block, and from a post back to the blocks in it."""
