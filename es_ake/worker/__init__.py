"""Where the cluster and the extractor meet: plans, units of work, executors and the commands made of them."""
