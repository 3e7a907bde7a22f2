"""Which schedule to use on a user's data."""
