"""Some of Python's own modules in Sphinx's default theme, with our box in place of its search."""

project = "Field guide"
extensions = ["sphinx.ext.autodoc"]
autodoc_default_options = {"members": True}
templates_path = ["templates"]
html_theme_options = {"enable_search_shortcuts": False, "fixed_sidebar": True}
html_sidebars = {"**": ["about.html", "searchbox.html", "navigation.html"]}
