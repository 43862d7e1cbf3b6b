"""The layout of the report: Jinja templates, styles, the script and the font."""
