"""Reads docker-compose.yml, and turns a service into a process for this machine."""

import re
from pathlib import Path

import yaml

from app.bench.layout import Service
from app.bench.ports import free_port

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
SERVICES = COMPOSE["services"]


class School:
    """Only addresses and folders differ from the file. "worker-2" is a second `worker`."""

    def __init__(self, layout, names, **variables):
        self.layout = layout
        self.ports = {name: free_port() for name in names}
        self._variables = variables

    def start(self, *names):
        for name in names:
            self.layout.start(name, self._service(name))

    def wait_for(self, *names):
        for name in names:
            self.layout.wait_for(name)

    def url(self, name):
        return f"http://127.0.0.1:{self.ports[name]}"

    def environment(self, name):
        return self._service(name).environment

    def _service(self, name):
        described = SERVICES[name.partition("-")[0]]
        own = self.layout.volume(f"home-of-{name}")
        engines = [f"127.0.0.1:{port}" for each, port in self.ports.items() if "spark" in each]
        here = {
            "spark:15002": ",".join(engines),
            "db:5432": f"127.0.0.1:{self.ports['db']}",
            "0.0.0.0": "127.0.0.1",
            "/home/forge": str(own),
            "/var/lib/spark-forge": str(own),  # the image's data folder, unless a volume is there
            **dict.fromkeys(("8000", "15002", "5432"), str(self.ports[name])),
        }
        for mount in described["volumes"]:
            volume, path, *_ = mount.split(":")
            here[path] = str(self.layout.volume(volume))
        # Whole words only, so that a folder that the service does not mount leads nowhere.
        pattern = re.compile("(" + "|".join(map(re.escape, here)) + r")(?![\w-])")

        def local(text):
            return pattern.sub(lambda found: here[found[0]], text)

        environment = {"SPARK_FORGE_DATA_DIR": "/var/lib/spark-forge", **described["environment"]}
        return Service(
            [local(word) for word in described["command"]],
            {key: local(value) for key, value in environment.items()} | self._variables,
            [local(word) for word in described["healthcheck"]["test"][1:]],
        )
