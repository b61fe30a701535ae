"""What the optimizer did differently from what was written."""

import re
from collections.abc import Iterator

from app.feedback.phrases import plural
from app.xray.models import Change
from app.xray.pipeline import Pipeline
from app.xray.plan import column_ids, column_name
from app.xray.wording import listed, samples_first

_PASSES_ROWS_ON = ("Filter", "Scan", "Range", "LocalTableScan", "InMemoryTableScan")
_LEAVES_AN_OPERATOR = ("Sort", "Repartition", "RepartitionByExpression", "Deduplicate", "Window")


def changes(pipeline: Pipeline) -> tuple[Change, ...]:
    finders = (_cache, _pushdowns, _pruning, _partials, _skipped, _removed, _sampling, _adaptive)
    return tuple(dict.fromkeys(change for find in finders for change in find(pipeline)))


def removed_steps(pipeline: Pipeline) -> set[int]:
    if pipeline.executed.named("EmptyRelation", "ReusedExchange"):
        return set()  # these hide operators that did run
    ran = set(map(pipeline.step_of_written, (*pipeline.causes.values(), *pipeline.windows)))
    steps = map(pipeline.step_of_written, pipeline.written.named(*_LEAVES_AN_OPERATOR))
    return {step for step in steps if step is not None and step not in ran}


def _cache(pipeline: Pipeline) -> Iterator[Change]:
    if pipeline.executed.named("InMemoryTableScan"):
        yield Change(
            kind="cache",
            title="The cache stood in for earlier steps",
            text="The steps that made the cached rows run once, to fill the cache. They and "
            "their shuffles are not part of this plan.",
        )


def _pushdowns(pipeline: Pipeline) -> Iterator[Change]:
    for written, at in pipeline.filters.items():
        step = pipeline.step_of_written(written)
        if overtaken := pipeline.overtaken_by(written):
            others = {pipeline.step_of(each) for each in overtaken} - {step}
            ops = listed(sorted({pipeline.steps[each].op for each in others if each is not None}))
            yield Change(
                kind="pushdown",
                title="A filter was moved earlier",
                text=f"It is written after {ops or 'other work'}, but Spark tested the rows "
                "first. Here the optimizer has followed the advice to filter early for you.",
                step=step,
            )
        scan = pipeline.executed[pipeline.executed[at].children[0]].text
        if pushed := re.search(r"PushedFilters: \[([^\]]+?)(\]|\.\.\.)", scan):
            yield Change(
                kind="pushdown",
                title="A filter reached the files",
                text=f"The reader was given `{pushed[1]}`, so it can skip rows as it reads.",
                step=step,
            )


def _pruning(pipeline: Pipeline) -> Iterator[Change]:
    plan = pipeline.executed
    for leaf in sorted(plan.leaves(plan.root) & pipeline.causes.keys()):
        path = [plan[at] for at in (leaf, *plan.above(leaf))]
        first = next((node for node in path if node.name not in _PASSES_ROWS_ON), path[-1])
        # Until something picks columns, rows are handed on whole.
        used = column_ids(*(node.text for node in path[1:]), *first.columns)
        source = pipeline.written[pipeline.causes[leaf]]
        unused = [column_name(each) for each in source.columns if not column_ids(each) & used]
        if unused and (first.name in ("Project", *_PASSES_ROWS_ON) or "Aggregate" in first.name):
            origin = f" of `{source.table}`" if source.table else ""
            yield Change(
                kind="pruning",
                title="Unused columns were left behind",
                text=f"Nothing needs {listed(unused)}{origin}, so Spark carries "
                f"{'it' if len(unused) == 1 else 'them'} no further than the read.",
            )


def _partials(pipeline: Pipeline) -> Iterator[Change]:
    plan = pipeline.executed
    for at in plan.named("Exchange"):
        (partial,) = plan[at].children
        if partial in pipeline.partials:
            counted = (plan[each].rows for each in reversed(plan.beneath(partial)))
            before, after = next((n for n in counted if n is not None), 0), plan[at].rows or 0
            effect = (
                f"{plural(before, 'row')} became {after:,} before the shuffle."
                if after < before
                else "With these few rows that saved nothing, but on a large table it does."
            )
            yield Change(
                kind="partial",
                title="Groups were combined before the shuffle",
                text=f"Each partition first made one row for each of its own groups. {effect}",
                step=pipeline.step_of(at),
            )


def _skipped(pipeline: Pipeline) -> Iterator[Change]:
    if pipeline.executed.named("ReusedExchange"):
        yield Change(
            kind="skipped",
            title="Moved rows were used twice",
            text="Two branches need the same rows in the same places, so Spark moved them once.",
        )
        return
    for at in pipeline.causes:
        name, step = pipeline.executed[at].name, pipeline.step_of(at)
        if step is None or pipeline.shuffles_of(step):
            continue
        if name == "TakeOrderedAndProject":
            text = "Only the top rows are wanted, so each partition offers its best few."
        elif name == "BroadcastHashJoin":
            text = "One side was copied to every executor, so the other stayed where it was."
        elif "Aggregate" in name or name in ("Window", "SortMergeJoin"):
            text = "The rows that belong together were in the same partition already."
        else:
            continue
        yield Change(kind="skipped", title="A shuffle was skipped", text=text, step=step)


def _removed(pipeline: Pipeline) -> Iterator[Change]:
    for step in sorted(removed_steps(pipeline)):
        yield Change(
            kind="removed",
            title="A step was left out",
            text=f"Spark found that this `{pipeline.steps[step].op}` makes no difference to "
            "the result, so it did not run it.",
            step=step,
        )


def _sampling(pipeline: Pipeline) -> Iterator[Change]:
    for at in pipeline.executed.named("Exchange"):
        if samples_first(pipeline.executed[at]):
            yield Change(
                kind="sampling",
                title="A sort ran its input twice",
                text="To choose each partition's range, Spark first samples the rows. The stage "
                "before this shuffle ran again for that, so it counts its rows twice.",
                step=pipeline.step_of(at),
            )


def _adaptive(pipeline: Pipeline) -> Iterator[Change]:
    plan = pipeline.executed
    if plan.named("EmptyRelation"):
        yield Change(
            kind="adaptive",
            title="An empty part was dropped",
            text="A stage gave no rows, so Spark cut it, and the work that needed it, from the "
            "plan. The diagram shows what was left.",
        )
    for at in plan.named("AQEShuffleRead"):
        read, exchange = plan[at], plan[plan[at].children[0]]
        if at != plan.root and plan[plan.parents[at]].name == "BroadcastExchange":
            yield Change(
                kind="adaptive",
                title="A join became a broadcast join while it ran",
                text="Spark only learnt that one side is small by shuffling it, so that cost "
                "was paid. `F.broadcast` would have told it beforehand.",
                step=pipeline.step_of(at),
            )
        elif "coalesced" in read.text and exchange.partitions and read.partitions:
            yield Change(
                kind="adaptive",
                title="Small partitions were merged",
                text=f"A shuffle wrote {plural(exchange.partitions, 'partition')}. They held so "
                f"little that Spark read them as {read.partitions}.",
            )
