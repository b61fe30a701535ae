"""Where the built-in course, the templates and the static files are."""

from importlib.resources import files
from pathlib import Path

_PACKAGE = Path(str(files("app")))

# A wheel carries them inside the package; a checkout keeps them beside it.
BUNDLE_ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
