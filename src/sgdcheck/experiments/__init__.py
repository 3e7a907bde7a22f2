"""What an experiment is, and the ways of running and measuring that experiments share."""
