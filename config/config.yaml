# docs/configuration.md describes every key. Only seed 0, the default scale and all claims, drawn
# for paper, write to figures/, docs/ and notebooks/. Every other run stays under results/.

seed: 0
scale: default # quick, default or thorough
claims: all # or a list of claims and chapters, such as [sgd-constant-step, kaczmarz]
medium: paper # or slides
shards: 1 # how many jobs share the replicates of each setting

datasets: []
# datasets:
#   - name: wine
#     path: data/winequality-red.csv
#     target: quality
#     intercept: true
#     standardize: true
