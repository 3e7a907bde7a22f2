"""Proves bounds by one-step Lyapunov certificates.

A proof trusts `translation`, which writes a claim as a theorem, and the four modules that check a
certificate for it: `signs`, `region`, `world` and `obligations`. Those four use only SymPy, and are
the body of each proof's script. The other modules search and display, and cannot prove anything.
"""
