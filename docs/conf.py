"""The settings with which Sphinx builds the manual as a site. `make docs` runs it."""

import re

from sphinx.application import Sphinx

import oddsverify

project = "oddsverify"
release = oddsverify.__version__
copyright = "The oddsverify developers"

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]
templates_path = ["templates"]
exclude_patterns = ["templates"]

# Headings get the anchors that GitHub gives them, so one link serves both the repository and the site.
myst_heading_anchors = 4
smartquotes = False  # Flags such as --plain, and quoted values, must stay as they are typed.

default_role = "code"  # Docstrings mark code as Markdown does.
autodoc_member_order = "groupwise"
autodoc_type_aliases = {name: name for name in ("Number", "Figure", "GameLike")}  # Keep these short names.
python_maximum_signature_line_length = 80
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"oddsverify {release}"
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["tables.css"]


def _allow_plurals(app: Sphinx, kind: str, name: str, thing: object, options: object, lines: list[str]) -> None:
    """Let a docstring write `Win`s. In reStructuredText, a letter may follow code only after an escaped space."""
    lines[:] = [re.sub(r"(?<!\w)(`[\w.]+`)(?=\w)", r"\1\\ ", line) for line in lines]


def _name_aliases(
    app: Sphinx, kind: str, name: str, thing: object, options: object, arguments: str | None, result: str | None
) -> tuple[str, str] | None:
    """Show a type alias by its name. Inside another type, Sphinx shows its own placeholder for it."""
    if arguments is None:  # A property has no signature to rewrite.
        return None
    placeholder = re.compile(r"TypeAliasForwardRef\('(\w+)'\)")
    return placeholder.sub(r"\1", arguments), placeholder.sub(r"\1", result or "")


def _caption_files(app: Sphinx, page: str, source: list[str]) -> None:
    """Show the file name that follows a code block's language, as in ```toml claims.toml, above the block."""
    source[0] = re.sub(r"(?m)^```(\w+) (\S+)$", r"```{code-block} \1\n:caption: \2\n", source[0])


def setup(app: Sphinx) -> None:
    """Add our hooks, and show CSV examples as plain text, for which Pygments has no lexer."""
    from pygments.lexers.special import TextLexer

    app.connect("autodoc-process-docstring", _allow_plurals)
    app.connect("autodoc-process-signature", _name_aliases)
    app.connect("source-read", _caption_files)
    app.add_lexer("csv", TextLexer)
