"""One module a setting: what is run, on which problems, and what is measured."""
