"""The HTTP API: a translation of requests into PdfConversions, made with the caller's own token."""
