"""What the HTTP servers and their clients share."""
