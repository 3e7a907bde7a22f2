"""One folder a chapter, one module a statement or exhibit."""
