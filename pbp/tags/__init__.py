"""From a post's words to tags, their arguments and the names in them."""
