"""Finds a long table's widest rows, row heights and page starts without laying it out."""
