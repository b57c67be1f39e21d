"""Adds to the document what the spec asks for: contents, margin text, generated text and tags."""
