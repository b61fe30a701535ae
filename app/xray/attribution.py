"""Find the written operation behind each operator that Spark ran.

Markers would stop the optimizer, and a node's tags pass to whatever a rule puts in its place. So
the two plans are paired by kind of operation, by the sources beneath and by the columns named.
"""

import re
from collections.abc import Set
from functools import cache

from app.engine.xray_protocol import Executed, Traced
from app.xray.plan import Plan, column_ids, list_items

_SET_OPERATIONS = ("Intersect", "Except")
_REPARTITIONS = ("Repartition", "RepartitionByExpression", "RebalancePartitions")
# A word in an operator's name, and what can have been written to cause it. The first word counts.
_CAUSES = {
    "Join": ("Join", "LateralJoin", *_SET_OPERATIONS),
    "CartesianProduct": ("Join",),
    "Aggregate": ("Aggregate", "Deduplicate", "Distinct", *_SET_OPERATIONS),
    "Window": ("Window",),
    "TakeOrdered": ("Sort",),
    "Sort": ("Sort",),
    "Limit": ("GlobalLimit", "Offset"),
    "Exchange": _REPARTITIONS,
    "Coalesce": _REPARTITIONS,
    "Union": ("Union", *_SET_OPERATIONS),
    "Generate": ("Generate", *_SET_OPERATIONS),
}
_NULL_CHECK = re.compile(r"isnotnull\([^()]*\)")
_NEEDS_ORDER = ("SortMergeJoin", "SortAggregate", "Window", "FlatMap", "ArrowAggregate")


class Attribution:
    def __init__(self, traced: Traced) -> None:
        self.written = Plan(traced.written)
        self.executed = Plan(traced.executed)
        self.causes: dict[int, int] = {}  # operator -> written node
        self.partials: set[int] = set()  # aggregates that a later one finishes
        self.filters: dict[int, int] = {}  # written filter -> operator, which may serve several
        self._origins = cache(self._find_origins)
        self._pair_sources()
        for at in reversed(range(len(traced.executed))):
            self._pair_operator(at)
        self.windows = self._pair_windows()
        for at in self.written.named("Filter"):
            self._pair_filter(at)

    def consumer(self, at: int) -> int | None:
        """The operator for whose sake this one's rows are sorted or moved."""
        return next((up for up in self.executed.above(at) if not self.serves(up)), None)

    def serves(self, at: int) -> bool:
        """Whether Spark added it only to prepare rows for another operator."""
        node = self.executed[at]
        if node.name == "Exchange":
            return "ENSURE_REQUIREMENTS" in node.text[-50:]
        if node.name == "Sort" and node.text.endswith("false, 0"):
            parent = self.executed.parents.get(at)
            return parent is not None and self.executed[parent].name.startswith(_NEEDS_ORDER)
        return node.name in ("AQEShuffleRead", "BroadcastExchange")

    def cause(self, at: int) -> int | None:
        if self.serves(at):
            consumer = self.consumer(at)
            return None if consumer is None else self.cause(consumer)
        filters = (written for written, operator in self.filters.items() if operator == at)
        return self.causes.get(at, next(filters, None))

    def _pair_sources(self) -> None:
        sources = self.written.leaves(self.written.root)
        for at in sorted(self.executed.leaves(self.executed.root)):
            ids = column_ids(*self.executed[at].columns)
            same = [each for each in sources if ids & self._columns_of_source(each, at)]
            if same and self.executed[at].name != "ReusedExchange":
                self.causes[at] = min(same)
                sources.remove(min(same))

    def _columns_of_source(self, source: int, scan: int) -> Set[str]:
        """On rows given in the code, the planner itself does the first few steps."""
        nodes = [source]
        if self.executed[scan].name == "LocalTableScan":
            nodes += (up for up in self.written.above(source) if len(self.written.leaves(up)) == 1)
        return column_ids(*(column for at in nodes for column in self.written[at].columns))

    def _sources(self, at: int) -> set[int]:
        return {self.causes[leaf] for leaf in self.executed.leaves(at) if leaf in self.causes}

    def _pair_operator(self, at: int) -> None:
        node = self.executed[at]
        if not node.children or self.serves(at) or node.name in ("Project", "Filter"):
            return
        consumer = self.consumer(at)
        if consumer is not None and self._is_finished_by(node, consumer):
            self.partials.add(at)
            if consumer in self.causes:
                self.causes[at] = self.causes[consumer]
            return
        names = next((found for word, found in _CAUSES.items() if word in node.name), (node.name,))
        later = next((self.causes[up] for up in self.executed.above(at) if up in self.causes), None)
        sources, ids, taken = self._sources(at), column_ids(node.text), set(self.causes.values())

        def likeness(candidate: int) -> tuple[float, ...]:
            written = self.written[candidate]
            mentioned = column_ids(written.text) or column_ids(*written.columns)
            return (
                _overlap(sources, self.written.leaves(candidate)),
                later is None or candidate == later or candidate in self.written.beneath(later),
                _overlap(ids, mentioned),
                candidate not in taken,
                candidate,
            )

        if candidates := self.written.named(*names):
            self.causes[at] = max(candidates, key=likeness)

    def _is_finished_by(self, node: Executed, consumer: int) -> bool:
        later = self.executed[consumer]
        if not ("Aggregate" in node.name and "Aggregate" in later.name):
            return False
        if re.search(r"functions=\[(partial|merge)_", node.text):
            return True
        same_keys = column_ids(*list_items(node.text)) == column_ids(*list_items(later.text))
        return "functions=[]" in node.text and ("(distinct " in later.text or same_keys)

    def _pair_windows(self) -> dict[int, int]:
        """Written window -> the operator that makes its columns, which may serve several."""
        pairs: dict[int, int] = {}
        for at in self.written.named("Window"):
            node = self.written[at]
            made = column_ids(*node.columns) - column_ids(*self.written[node.children[0]].columns)
            for operator in self.executed.named("Window"):
                if made & column_ids(self.executed[operator].text):
                    pairs.setdefault(at, operator)
        return pairs

    def _pair_filter(self, at: int) -> None:
        text = self.written[at].text
        ids = {origin for each in column_ids(text) for origin in self._origins(each)}

        def likeness(operator: int) -> float:
            if not self._sources(operator) <= self.written.leaves(at):
                return 0
            condition = self.executed[operator].text
            # Spark adds null checks of its own, for example on the keys of a join.
            if "isnotnull" not in text:
                condition = _NULL_CHECK.sub("", condition)
            return _overlap(ids, column_ids(condition))

        best = max(reversed(self.executed.named("Filter")), key=likeness, default=None)
        if best is not None and likeness(best):
            self.filters[at] = best

    def _find_origins(self, column: str) -> frozenset[str]:
        """A filter that moves beneath a projection names what its columns were made from."""
        for at in self.written.named("Project"):
            for item in list_items(self.written[at].text):
                formula, _, name = item.rpartition(" AS ")
                if formula and column_ids(name) == {column}:
                    older = (each for each in column_ids(formula) if int(each) < int(column))
                    return frozenset({column}).union(*map(self._origins, older))
        return frozenset({column})


def _overlap(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / (len(first | second) or 1)
