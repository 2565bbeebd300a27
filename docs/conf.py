"""Sphinx settings for `make site`. It shows the notebooks as run on the practice corpus only."""

project = html_title = "hslib"
copyright = "The hslib contributors"
extensions = ["myst_nb"]
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "outputs/practice/0*.ipynb"]
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_extra_path = ["static/index.html"]
html_copy_source = False
myst_heading_anchors = 3
myst_update_mathjax = False
nb_execution_mode = "off"
nb_ipywidgets_js = {}  # progress bars mean nothing in a finished page, and these load from a CDN
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
