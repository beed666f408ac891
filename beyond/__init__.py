"""What the lecture leaves for later. docs/design.md maps the files.

    from beyond import Folder
    hits = Folder("notes").search("reset my password")

This is the one place that finds search.py: beside this folder in a checkout, and in the package
bm25lab once installed. Every other file says `from . import search`.
"""

TYPE_CHECKING = False  # as typing.TYPE_CHECKING, without the time that importing typing takes
if TYPE_CHECKING or __name__ == "beyond":
    import search
else:
    from .. import search

if TYPE_CHECKING:
    from .folder import Folder

__all__ = ["Folder", "search"]
__version__ = "0.3.0"  # pyproject.toml reads it from here


def __getattr__(name: str) -> object:
    """Import Folder when it is first asked for, so that a script that needs less loads less."""
    if name != "Folder":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .folder import Folder

    return Folder
