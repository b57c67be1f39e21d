"""Decides where the document is cut, and checks that the pieces fit."""
