"""The Kubernetes side of pagebinder: the operator, its pods, the HTTP API and `kubectl pdf`."""
