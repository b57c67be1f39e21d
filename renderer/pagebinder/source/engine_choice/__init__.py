"""Finds what a document needs of an engine, and from that chooses the engine and names what it loses."""
