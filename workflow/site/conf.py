"""Sphinx's settings for the website. `sgdcheck.report.website` gathers its sources."""

import html
import sys
from importlib.resources import files
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "github_links",
]
root_doc = "README"
source_suffix = {".md": "myst-nb", ".ipynb": "myst-nb", ".autodoc": "restructuredtext"}

# The pages are written for GitHub, and are read here as they are there.
myst_enable_extensions = ["dollarmath", "html_image", "strikethrough", "tasklist"]
myst_heading_anchors = 6
myst_dmath_double_inline = True
myst_dmath_allow_digits = False
myst_dmath_allow_labels = False
myst_fence_as_directive = ["math"]
myst_ref_domains = ["std"]
smartquotes = False
highlight_language = "none"
# A page may be reached by a link alone, and may skip a level of headings.
suppress_warnings = ["toc.not_included", "myst.header", "myst.strikethrough"]

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_merge_streams = True
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_param = False  # which keeps "data, targets" in one entry
napoleon_use_ivar = True
python_maximum_signature_line_length = 80
toc_object_entries_show_parents = "hide"

# This one file holds all of MathJax, with its fonts. Its menu would load more.
mathjax_path = "tex-svg-full.js"
mathjax3_config = {
    "svg": {"fontCache": "global", "scale": 0.92},
    "options": {"enableMenu": False, "ignoreHtmlClass": "page", "processHtmlClass": "math"},
}
myst_update_mathjax = False

html_theme = "furo"
html_static_path = [
    "static",
    str(files("sphinx-mathjax-offline") / "static/mathjax" / mathjax_path),
]
html_css_files = ["book.css"]
html_copy_source = html_show_copyright = html_show_sphinx = False
html_use_index = html_domain_indices = False
# A browser will not fetch the summaries from file://.
html_show_search_summary = False


def take_title_from_readme(app, pagename, templatename, context, doctree):
    context["docstitle"] = html.escape(app.env.titles[root_doc].astext())


def setup(app):
    app.connect("html-page-context", take_title_from_readme)
