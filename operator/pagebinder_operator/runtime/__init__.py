"""What all reconciles share: the view of the cluster, the queues, the lease, the clock, the metrics."""
