"""Cut the plan that Spark ran into stages, and put each step where its work was done."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from app.xray.changes import removed_steps
from app.xray.models import Operator, Stage, Transfer, Work
from app.xray.pipeline import Pipeline
from app.xray.wording import describe, layout, samples_first

# They hold a path on the engine's disk, or a number that means nothing to a learner.
_NOISE = re.compile(r"Location: \w+\(\d+ paths\)\[[^\]]*?(\]|\.\.\.), |, \[(plan_)?id=#?\d+\]")
_LONGEST_TEXT = 1_000
_Placed = tuple[int, int, Work]  # an operator, a tie-break, and the work done there


class Staging:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        plan = pipeline.executed
        # A stage is known by its last operator. An exchange counts with the stage that it feeds.
        self._ends = [at for at in range(plan.root) if self._cuts(plan.parents[at])] + [plan.root]

    def number(self, at: int) -> int:
        path = (at, *self._pipeline.executed.above(at))
        return 1 + self._ends.index(next(each for each in path if each in self._ends))

    def stages(self) -> tuple[Stage, ...]:
        work: defaultdict[int, list[Work]] = defaultdict(list)
        for at, _, item in sorted(self._work(), key=lambda placed: placed[:2]):
            items = work[self.number(at)]
            if item.step is not None and items and items[-1].step == item.step:
                earlier = items.pop()
                does = tuple(dict.fromkeys(earlier.does + item.does))
                item = earlier.model_copy(update={"does": does})
            items.append(item)
        return tuple(
            Stage(number=number, work=tuple(work[number]), sends=self._transfer(end))
            for number, end in enumerate(self._ends, 1)
        )

    def operators(self) -> tuple[Operator, ...]:
        pipeline = self._pipeline
        operators = []
        for at, node in enumerate(pipeline.executed.nodes):
            title, explanation = describe(pipeline, at)
            operators.append(
                Operator(
                    name=node.name,
                    title=title,
                    explanation=explanation,
                    text=_NOISE.sub("", node.text)[:_LONGEST_TEXT],
                    stage=self.number(node.children[0] if self._cuts(at) else at),
                    step=pipeline.step_of(at),
                    rows=node.rows,
                )
            )
        return tuple(sorted(operators, key=lambda operator: operator.stage))

    def _cuts(self, at: int) -> bool:
        plan = self._pipeline.executed
        if plan[at].name == "BroadcastExchange":
            # Rows that were shuffled and then broadcast have had no work done in between.
            return plan[plan[at].children[0]].name != "AQEShuffleRead"
        return plan[at].name in ("Exchange", "Subquery")

    def _transfer(self, end: int) -> Transfer | None:
        plan = self._pipeline.executed
        if end == plan.root:
            return None
        at = plan.parents[end]
        node = plan[at]
        kind: Literal["shuffle", "broadcast", "subquery"] = "subquery"
        words = "as a value"
        if node.name == "Exchange":
            kind, words = "shuffle", layout(node)
        elif node.name == "BroadcastExchange":
            kind, words = "broadcast", "to every executor"
        next_two = [plan[up].name for up in plan.above(at)][:2]
        return Transfer(
            kind=kind,
            to_stage=self.number(at),
            step=self._pipeline.step_of(at),
            layout=words,
            rows=node.rows,
            size=node.size,
            then_broadcast=next_two == ["AQEShuffleRead", "BroadcastExchange"],
        )

    def _work(self) -> Iterator[_Placed]:
        pipeline = self._pipeline
        shown = set()
        for placed in self._operator_work():
            shown.add(placed[2].step)
            yield placed
        # What is left only makes columns, as soon as its input is ready.
        ready = {cause: at for at, cause in sorted(pipeline.causes.items())} | pipeline.filters
        for at, node in enumerate(pipeline.written.nodes):
            if known := [ready[each] for each in (at, *node.children) if each in ready]:
                ready[at] = max(known)
        removed = removed_steps(pipeline)
        for step in range(len(pipeline.steps)):
            # A step that has become a leaf was read from the cache.
            written = [at for at in pipeline.written_by(step) if pipeline.written[at].children]
            if step not in shown and written:
                remark = "optimized away" if step in removed else None
                last, work = written[-1], Work(step=step, remark=remark)
                if last in ready:
                    yield ready[last], last, work
                else:
                    # Its source has left the plan, so it stands with whatever uses it.
                    users = (ready[up] for up in pipeline.written.above(last) if up in ready)
                    yield next(users, pipeline.executed.root), last, work

    def _operator_work(self) -> Iterator[_Placed]:
        pipeline = self._pipeline
        for at, node in enumerate(pipeline.executed.nodes):
            does = (describe(pipeline, at)[0],)
            if not node.children:
                cut = next((up for up in pipeline.executed.above(at) if self._cuts(up)), at)
                remark = "read twice" if samples_first(pipeline.executed[cut]) else None
                yield at, -1, Work(step=None, does=does, rows=node.rows, remark=remark)
            elif at in pipeline.causes and (step := pipeline.step_of(at)) is not None:
                yield at, -1, Work(step=step, does=() if node.name == "Exchange" else does)
        for written, at in pipeline.windows.items():
            if (step := pipeline.step_of_written(written)) not in (None, pipeline.step_of(at)):
                # Merged with a later window, so it stands just ahead of that one.
                yield at, -2, Work(step=step, does=(describe(pipeline, at)[0],))
        for written, at in pipeline.filters.items():
            if (step := pipeline.step_of_written(written)) is not None:
                remark = "moved earlier" if pipeline.overtaken_by(written) else None
                does = (describe(pipeline, at)[0],)
                yield at, written, Work(step=step, does=does, remark=remark)
