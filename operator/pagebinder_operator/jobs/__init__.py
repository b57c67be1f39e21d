"""A step's Job: its manifests, its size, what its pod is given, and how it ended. No I/O."""
