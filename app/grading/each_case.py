"""Get a result for every case: from the bound plan, or else by running the script again."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from app.grading.advice import Deadline
from app.grading.endings import limit_of
from app.grading.execution import Execution, Runner, Task
from app.limits import LimitExceeded

_AT_ONCE = 3


def per_case(runner: Runner, task: Task, first: Execution) -> Iterator[Execution]:
    """`first`, then each other case, which runs only when it is asked for."""
    yield first
    yield from _bound(first) or map(runner.execute, _reruns(task))


def all_cases(runner: Runner, task: Task, first: Execution) -> list[Execution] | LimitExceeded:
    """The same, side by side. The first limit that any of them hits ends the rest."""
    if bound := _bound(first):
        return [first, *bound]
    stop = Deadline(math.inf, task.cancel)
    with ThreadPoolExecutor(_AT_ONCE, thread_name_prefix="case") as threads:
        runs = [
            threads.submit(runner.execute, each) for each in _reruns(replace(task, cancel=stop))
        ]
        try:
            for run in as_completed(runs):
                if limit := limit_of(run.result(), runner.limits):
                    return limit
        finally:
            stop.set()
    return [first, *(run.result() for run in runs)]


def _bound(first: Execution) -> list[Execution]:
    evaluation = first.evaluation
    if evaluation is None:
        return []
    return [
        Execution(evaluation=evaluation.model_copy(update={"output": output}))
        for output in evaluation.other_outputs
    ]


def _reruns(task: Task) -> Iterator[Task]:
    return (replace(task, cases=[case], hidden=True, follow_up=None) for case in task.cases[1:])
