"""Setting a campaign up without a text editor. The terminal and the browser ask; these modules do."""
