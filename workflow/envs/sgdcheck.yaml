# Used only with --software-deployment-method conda. The script beside it installs sgdcheck.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - cvxpy
  - pip
