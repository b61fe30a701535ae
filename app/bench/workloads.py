"""The programs to time: answers that all differ, so that no cache can answer for one."""

import random
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import cycle, islice
from typing import Literal

from pydantic import BaseModel, ConfigDict

from app.content.models import Exercise, Kind, Language
from app.grading.program import Program
from app.grading.report import Verdict

_BLANK = re.compile(r"\{(\w+)\}")


class Workload(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    exercise: str
    action: Literal["submit", "run", "xray"] = "submit"
    verdict: Verdict = "passed"
    language: Language = "python"
    labels: tuple[Kind, ...] = ()
    explain: Literal["result", "each step"] = "each step"  # what the stock server plans
    share: float = 1
    template: str
    choices: dict[str, list[str]] = {}
    filler: tuple[str, ...] = ()
    on_stock: bool = True

    def program(self, exercise: Exercise, number: int) -> Program:
        pick = random.Random(number).choice

        def fill(blank: re.Match[str]) -> str:
            if blank[1] == "solution":
                return exercise.solutions[self.language]
            options = {"n": [str(number)], "filler": ["\n".join(self.filler)], **self.choices}
            return _BLANK.sub(fill, pick(options[blank[1]]))

        return Program(_BLANK.sub(fill, self.template), self.language)


def workloads() -> Iterator[Workload]:
    for entry in tomllib.loads(files("app.bench").joinpath("workloads.toml").read_text())[
        "workload"
    ]:
        lengths, longest_on_stock = entry.pop("steps", None), entry.pop("stock_up_to_steps", 0)
        base = Workload(**entry)
        if lengths is None:
            yield base
        for steps in lengths or ():
            extra = steps - len(base.labels)
            yield base.model_copy(
                update={
                    "name": base.name.format(steps=steps),
                    "filler": tuple(islice(cycle(base.filler), extra)),
                    "labels": ("narrow",) * extra + base.labels,
                    "on_stock": steps <= longest_on_stock,
                }
            )
