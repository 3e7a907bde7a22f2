"""Public parts for an experiment of your own, of which the three comparisons are made."""
