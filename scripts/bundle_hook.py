"""Builds the front end if that has not been done, and puts it into a wheel with the course."""

import shutil
import subprocess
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
# The last thing that `npm run build` writes, so half a build does not count.
BUILT = "static/dist/licences.txt"


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout, and a copy would hide edits to it.
        if version == "editable":
            return
        if not Path(self.root, BUILT).is_file():
            self._build_front_end()
        if self.target_name == "wheel":
            for name in BUNDLED:
                build_data["force_include"][str(Path(self.root, name))] = f"app/bundle/{name}"

    def _build_front_end(self) -> None:
        if shutil.which("npm") is None:
            self.app.abort(
                "Building Spark Forge from git needs Node.js 20 or later, with npm. "
                "A wheel or an sdist needs neither."
            )
        subprocess.run(["npm", "ci", "--omit=dev"], cwd=self.root, check=True)
        subprocess.run(["npm", "run", "build"], cwd=self.root, check=True)
