"""One PDF for each record: shares the records out among chunks, and collects what comes of them."""
