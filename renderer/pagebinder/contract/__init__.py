"""All that a driver must know: the spec, the status, errors, settings and steps."""
