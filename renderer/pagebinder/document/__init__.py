"""Reads the HTML and CSS, and adds what the spec asks for."""
