"""Runs a document's scripts once in Chromium, and freezes what they made into static HTML."""
