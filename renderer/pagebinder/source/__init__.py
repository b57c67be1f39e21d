"""Gets the document and its assets, once."""
