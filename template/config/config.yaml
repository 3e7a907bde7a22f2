papers: papers # a folder a paper, and in it a module a result
# Only these values write to figures/, docs/ and notebooks/. Every other run stays under results/.
seed: 0
scale: default # quick, default or thorough
claims: all # or a list of ids
