"""The operator's process: turns what the watches see into reconciles, and serves its ports."""
