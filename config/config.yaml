# docs/configuration.md describes every key. Only the values given here write to figures/, docs/
# and notebooks/. Every other run stays under results/.

seed: 0
scale: default # quick, default or thorough
claims: all # or a list of claims and chapters, such as [sgd-constant-step, kaczmarz]
medium: paper # or slides
shards: 1 # how many jobs share the cases of each experiment

datasets: []
# datasets:
#   - name: wine
#     path: data/winequality-red.csv
#     target: quality
#     intercept: true
#     standardize: true

# The three comparisons, each of which is also a target.
constant_vs_piecewise:
  problems: [Gaussian, diabetes, wine]
  K: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] # halvings of the error

gd_vs_adagrad:
  problems: [log_wells, diabetes, breast_cancer]
  # In units of eta L.
  b0: [1.0e-7, 1.0e-6, 1.0e-5, 1.0e-4, 0.001, 0.01, 0.018, 0.032, 0.056, 0.1, 0.18, 0.32, 0.56, 1, 1.8, 3.2, 5.6, 10]
  T: 40000 # the most updates of a run

sgd_vs_ghadimi_lan:
  problems: [log_wells, diabetes, wine]
  sigma: [1] # the noise on the log wells
  T: [10, 30, 100, 300, 1000, 3000, 10000]
  b0: 1 # AdaGrad's
  replicates: 24
