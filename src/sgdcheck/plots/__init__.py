"""The house style, and the drawing of a figure from its table of numbers."""
