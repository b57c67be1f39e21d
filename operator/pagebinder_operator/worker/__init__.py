"""What runs in a Job's pod. It knows nothing of Kubernetes and reaches the store by signed URLs alone."""
