"""Uploads and downloads through the operator: the server, its client, and who may use it."""
