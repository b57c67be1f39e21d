"""Turns HTML of any size into PDF. Knows nothing of Kubernetes."""
