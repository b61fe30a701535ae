"""One step close up: its rows in and out, its columns, and where its rows went."""

from collections.abc import Callable, Iterator

from app.engine.xray_protocol import Sampled, SampleShuffle, SampleStep, XrayRequest
from app.feedback.phrases import plural
from app.grading.views import table_view
from app.xray import moves
from app.xray.changes import removed_steps
from app.xray.models import Move, StepData
from app.xray.moves import Sample
from app.xray.pipeline import Pipeline
from app.xray.plan import column_ids, column_name
from app.xray.wording import layout, shuffle_keys

_SHOWN_ROWS = 20
_MOST_SHUFFLES = 4
_MOVE_WITHOUT_SHUFFLE = {"Repartition", "GlobalLimit", "Offset", "Sort"}
Sampler = Callable[[XrayRequest], Sampled]


def step_data(pipeline: Pipeline, step: int, sample: Sampler) -> StepData:
    sampled = sample(SampleStep(plan_id=pipeline.plan_ids[step]))
    inputs, output = [Sample.of(each) for each in sampled.before], Sample.of(sampled.after)
    old = dict.fromkeys(name for each in inputs for name in each.table.column_names)
    new = output.table.column_names
    changed = [name for name in new if name in old and _changed(pipeline, step, name)]
    kept = set(new) - set(changed)
    if shuffles := pipeline.shuffles_of(step)[:_MOST_SHUFFLES]:
        found = [_shuffle(pipeline, at, sample(SampleShuffle(operator=at))) for at in shuffles]
    else:
        found = list(_in_place(pipeline, step, inputs, output, kept))
    view = table_view(output.table, _SHOWN_ROWS)
    return StepData(
        step=step,
        rows_in=tuple(each.total_rows for each in inputs),
        table=view.model_copy(update={"total_rows": output.total_rows}),
        added=tuple(name for name in new if name not in old),
        changed=tuple(changed),
        dropped=tuple(name for name in old if name not in new),
        moves=tuple(each for each in found if each.rows),
    )


def _own_nodes(pipeline: Pipeline, step: int) -> list[int]:
    plan_id = pipeline.plan_ids[step]
    written = pipeline.written_by(step)
    return [at for at in written if pipeline.written[at].plan_id == plan_id] or written


def _changed(pipeline: Pipeline, step: int, name: str) -> bool:
    """A column that is worked out anew gets a new id, even under its old name."""
    plan, own = pipeline.written, _own_nodes(pipeline, step)
    if not own:
        return False
    feeding = [at for at in plan.beneath(own[-1]) if at not in own or not plan[at].children]
    known = column_ids(*(column for at in feeding for column in plan[at].columns))
    made = [column for column in plan[own[-1]].columns if column_name(column) == name]
    return bool(feeding) and not column_ids(*made) <= known


def _shuffle(pipeline: Pipeline, at: int, sampled: Sampled) -> Move:
    plan = pipeline.executed
    exchange = plan[at]
    before, after = Sample.of(sampled.before[0]), Sample.of(sampled.after)
    notes = []
    if exchange.children[0] in pipeline.partials:
        notes.append(
            "These are not your original rows. Each partition has already combined its own "
            "into one row for each group, and only those travel."
        )
    filled = len(set(after.partitions))
    if after.complete and exchange.partitions and filled < exchange.partitions:
        notes.append(f"Rows landed in {filled} of {plural(exchange.partitions, 'partition')}.")
    read = plan[plan.parents.get(at, at)]
    if read.name == "AQEShuffleRead" and "coalesced" in read.text:
        notes.append(f"They are so small that Spark then read them as {read.partitions}.")
    tables = {pipeline.source_name(leaf) for leaf in plan.leaves(at)}
    origin = f" of `{table}`" if len(tables) == 1 and (table := tables.pop()) else ""
    key = shuffle_keys(exchange) or moves.telling_column(before, ())
    links = moves.through_shuffle(before, after)
    move = moves.move(before, after, links, key, f"Shuffle{origin} {layout(exchange)}", True)
    return move.model_copy(update={"notes": tuple(notes)})


def _in_place(
    pipeline: Pipeline, step: int, inputs: list[Sample], output: Sample, kept: set[str]
) -> Iterator[Move]:
    plan = pipeline.executed
    later_keys = {
        column_name(plan[at].columns[key])
        for at in plan.named("Exchange")
        for key in shuffle_keys(plan[at])
    }
    own = _own_nodes(pipeline, step)
    tests = column_ids(*(pipeline.written[at].text for at in own if at in pipeline.filters))
    tested = {
        column_name(column)
        for at in own
        for column in pipeline.written[at].columns
        if column_ids(column) & tests
    }
    overtook = any(at in pipeline.filters and pipeline.overtaken_by(at) for at in own)
    notes = ("This is the filter run where you wrote it. In the whole pipeline it ran earlier.",)
    for number, links in enumerate(_links(pipeline, step, inputs, output, kept)):
        title = f"Input {number + 1}" if len(inputs) > 1 else "Before and after this step"
        key = moves.telling_column(inputs[number], tested or later_keys)
        move = moves.move(inputs[number], output, links, key, title, False)
        yield move.model_copy(update={"notes": notes}) if overtook else move


def _links(
    pipeline: Pipeline, step: int, inputs: list[Sample], output: Sample, kept: set[str]
) -> list[list[moves.Link]]:
    """For each input; or nothing, where the samples cannot tell what really happened."""
    names = {pipeline.written[at].name for at in _own_nodes(pipeline, step)}
    if not names or "InMemoryRelation" in names or step in removed_steps(pipeline):
        return []
    if "Union" in names and names <= {"Union", "Project"}:
        return moves.through_union(inputs, output)
    merges = bool(names & {"Aggregate", "Deduplicate", "Distinct"})
    links = [moves.through_step(before, output, kept, merges) for before in inputs]
    # Input and output are separate queries. If Spark laid them out differently, rows would
    # seem to move in a step that moves none.
    comparable = any(
        moves.stay(each, output, found) for each, found in zip(inputs, links, strict=True)
    )
    return links if comparable or names & _MOVE_WITHOUT_SHUFFLE else []
