"""The terms of each proof, measured along real runs. The inequalities are in `claims`."""
