# Create it from the top of the checkout. pyproject.toml lists the rest, which pip installs.
name: sgdcheck
channels:
  - conda-forge
dependencies:
  - python=3.11
  # From pip, cvxpy loads the system's older C++ library, and even `snakemake --version` crashes.
  - cvxpy
  - jupyterlab
  - pip
  - pip:
      - --editable .
      - hypothesis
      - kaczmarz-algorithms
      - pytest
      - pytest-xdist
      - sympy
