"""The operator's process. Watches fill `view` and enqueue; `reconcile` does the rest."""
