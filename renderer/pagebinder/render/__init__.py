"""The render stage: lays out one chunk, window by window."""
