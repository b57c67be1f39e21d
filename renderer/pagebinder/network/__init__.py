"""The guard that every outbound connection goes through."""
