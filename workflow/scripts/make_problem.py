"""Write the arrays of one of the problems that ship with sgdcheck."""

import sys

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
sgdcheck.save_problem(sgdcheck.bundled_problem(**snakemake.params.problem), snakemake.output[0])
