"""The content: a folder a paper, and in it a module a result."""
