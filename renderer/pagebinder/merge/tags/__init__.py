"""Joins the windows' logical structure into one structure tree."""
