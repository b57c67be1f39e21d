"""`kubectl pdf`. It talks only to the API server, and loads no engine."""
