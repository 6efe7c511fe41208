"""Sphinx's settings for `course site`, which adds the title from `course.toml`."""

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode", "sphinx-mathjax-offline"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
html_show_search_summary = False  # it fetches each page, which a page opened from a disk may not
html_static_path = ["static"]  # `course site` puts these two there
html_js_files, html_css_files = ["explorers.js"], ["site.css"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
default_role = "code"
include_patterns = ["**.md", "**.ipynb"]
# Jupyter allows headings of any level in any order. `course site` checks the links itself, after the build.
suppress_warnings = ["myst.header", "myst.xref_missing"]
