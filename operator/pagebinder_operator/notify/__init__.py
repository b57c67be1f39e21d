"""The calls of `spec.notify`."""
