"""Run Sphinx on the pages, and copy what has changed into the website's folder."""

import filecmp
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sgdcheck import WORKFLOW
from sgdcheck.checks.study import Study
from sgdcheck.report import website
from sgdcheck.report.delivery import files_under
from sgdcheck.report.ownership import Ownership

sys.stderr = open(snakemake.log[0], "w", buffering=1)
study, stamp = Study(snakemake.params.config), Path(snakemake.output[0])

with TemporaryDirectory() as scratch:
    pages, html, warnings = (Path(scratch, name) for name in ("pages", "html", "warnings"))
    website.write_sources(study, Path(snakemake.params.project), snakemake.input.notebooks, pages)
    command = [sys.executable, "-m", "sphinx", "--quiet", "--warning-file", warnings, pages, html]
    command += ["--conf-dir", WORKFLOW.parent / "site", "--doctree-dir", Path(scratch, "trees")]
    command += ["--define", f"html_theme_options.announcement={website.announcement(study)}"]
    subprocess.run(command, stdout=sys.stderr, stderr=sys.stderr, check=True)
    if count := len(warnings.read_text().splitlines()):
        print(f"sgdcheck: {snakemake.log[0]} has {count} lines of warnings", file=sys.__stderr__)

    # The README keeps its name too, since other pages lead to it.
    shutil.copyfile(html / "README.html", html / "index.html")
    files = {stamp.parent / name: path for name, path in files_under(html).items()}
    ownership = Ownership(stamp.parent)
    files |= dict.fromkeys(ownership.left_over(files))
    same = {p for p, new in files.items() if new and p.is_file() and filecmp.cmp(p, new, False)}
    for other in stamp.parent.glob(".made-from-*"):
        other.unlink()
    ownership.replace(files, changed=files.keys() - same)
    stamp.write_text(snakemake.params.sources)
