"""The learner's steps, tied to what was written and to what Spark ran."""

from collections.abc import Iterable

from app.engine.protocol import PlannedStep
from app.engine.xray_protocol import Traced
from app.grading.steps import sites_by_plan_id
from app.sandbox.protocol import Site
from app.xray.attribution import Attribution
from app.xray.models import XrayStep


class Pipeline(Attribution):
    def __init__(
        self, traced: Traced, planned: Iterable[PlannedStep], sites: Iterable[Site]
    ) -> None:
        super().__init__(traced)
        site_of = sites_by_plan_id(sites)
        calls: dict[int, list[PlannedStep]] = {}
        for step in planned:
            site = site_of.get(step.plan_id)
            if site and not (step.only_names_a_source and site.op == "createDataFrame"):
                calls.setdefault(id(site), []).append(step)
        self.steps: list[XrayStep] = []
        self.plan_ids: list[int] = []  # of each step's last round
        self._step_by_plan_id: dict[int | None, int] = {}
        for position, rounds in enumerate(calls.values()):
            last = rounds[-1]
            site = site_of[last.plan_id]
            repeats = len({each.plan_id for each in rounds})
            self.steps.append(
                XrayStep(
                    op=site.op, line=site.line, code=site.code, kind=last.kind, repeats=repeats
                )
            )
            self.plan_ids.append(last.plan_id)
            self._step_by_plan_id |= dict.fromkeys(site.plan_ids, position)

    def step_of_written(self, at: int | None) -> int | None:
        return None if at is None else self._step_by_plan_id.get(self.written[at].plan_id)

    def step_of(self, operator: int) -> int | None:
        return self.step_of_written(self.cause(operator))

    def written_by(self, step: int) -> list[int]:
        return [at for at in range(self.written.root + 1) if self.step_of_written(at) == step]

    def shuffles_of(self, step: int) -> list[int]:
        return [at for at in self.executed.named("Exchange") if self.step_of(at) == step]

    def overtaken_by(self, written_filter: int) -> list[int]:
        """The operators that were written before a filter, and that Spark ran after it."""
        earlier = self.written.beneath(written_filter)
        later = self.executed.above(self.filters[written_filter])
        return [at for at in later if self.causes.get(at, -1) in earlier]

    def source_name(self, operator: int) -> str | None:
        cause = self.causes.get(operator)
        return None if cause is None else self.written[cause].table
