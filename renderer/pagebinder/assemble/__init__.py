"""Joins rendered windows into one numbered PDF."""
