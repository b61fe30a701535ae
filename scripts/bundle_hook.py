"""Puts the course, the templates and the built front end into the wheel, under app/bundle."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = (
    "course.toml",
    "datasets",
    "exercises",
    "lessons",
    "reference",
    "templates",
    "static/dist",
)


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout, and a copy would hide edits to it.
        if version == "editable":
            return
        if not Path(self.root, "static/dist").is_dir():
            raise RuntimeError("The front end is not built. Run `npm ci && npm run build` first.")
        for name in BUNDLED:
            build_data["force_include"][str(Path(self.root, name))] = f"app/bundle/{name}"
