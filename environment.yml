# Create it from the top of the checkout. The versions are those of uv.lock, and pip installs the rest.
name: sgdcheck
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy=2.4.6
  - matplotlib=3.11.2
  - seaborn=0.13.2
  - jupyter=1.1.1
  # From pip, cvxpy loads the system's older C++ library, and even `snakemake --version` crashes.
  - cvxpy
  - pip
  - pip:
      - snakemake==9.27.2 # it is not on conda-forge
      - --editable .
      - hypothesis
      - kaczmarz-algorithms
      - markdown-it-py
      - pytest
      - pytest-xdist
