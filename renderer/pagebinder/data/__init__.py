"""Reads a spec's `data`, and fills it into the source's templates."""
