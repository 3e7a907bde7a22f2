"""The compiled loop that runs an ensemble of replicates."""
