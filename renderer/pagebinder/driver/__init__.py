"""The plan and merge stages' entry points, and the run that drives all three on one machine."""
