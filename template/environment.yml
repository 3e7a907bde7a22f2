name: sgdcheck
channels:
  - conda-forge
dependencies:
  - python=3.11
  # From pip, cvxpy loads the system's older C++ library, and Snakemake crashes.
  - cvxpy
  - jupyterlab
  - pip
  - pip:
      - --requirement requirements.txt
