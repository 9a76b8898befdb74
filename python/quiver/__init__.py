"""Fast tree-level matrix elements and events, as NumPy arrays. docs/python.md is the manual."""

from . import _library
from .events import CrossSection, Events
from .generator import Generator
from .matrix_element import Details, MatrixElement, NotFiniteError

__all__ = ["CrossSection", "Details", "Events", "Generator", "MatrixElement", "NotFiniteError"]
__version__: str = _library.library.qv_version().decode()
