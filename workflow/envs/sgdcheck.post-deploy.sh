#!/usr/bin/env bash
# A project from `sgdcheck new` names its sgdcheck; a checkout is its own.
set -euo pipefail
if [ -f requirements.txt ]; then pip install --requirement requirements.txt; else pip install --editable .; fi
