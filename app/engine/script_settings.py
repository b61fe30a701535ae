"""Answer a script's `spark.conf` calls."""

from collections.abc import Callable

from app.connect.protos import build, proto
from app.gatekeeper import settings
from app.limits import Refused

Operation = proto.ConfigRequest.Operation
_MOST_KEPT = 1_000


class ScriptSettings:
    def __init__(self, ask_spark: Callable[[Operation], proto.ConfigResponse]) -> None:
        self._ask_spark = ask_spark
        self._kept: dict[str, str] = {}  # remembered for the script, and never shown to Spark
        self.changed_spark = False

    def answer(self, operation: Operation) -> proto.ConfigResponse:
        kind = operation.WhichOneof("op_type")
        response = proto.ConfigResponse()
        if kind == "set":
            for pair in operation.set.pairs:
                self._set(pair.key, pair.value, operation.set.silent)
        elif kind == "unset":
            for key in operation.unset.keys:
                if self._kept.pop(key, None) is None and settings.is_changeable(key):
                    self._ask_spark(build(Operation, unset={"keys": [key]}))
                    self.changed_spark = True
        elif kind == "is_modifiable":
            for key in operation.is_modifiable.keys:
                response.pairs.add(key=key, value=str(settings.is_changeable(key)).lower())
        elif kind == "get_all":
            pairs = self._ask_spark(build(Operation, get_all={})).pairs
            readable = {pair.key: pair.value for pair in pairs if settings.is_readable(pair.key)}
            for key, value in (readable | self._kept).items():
                response.pairs.add(key=key, value=value)
        elif kind is not None:
            response.pairs.extend(self._get(kind, operation))
        return response

    def _set(self, key: str, value: str, from_builder: bool) -> None:
        # A tutorial's builder sets memory sizes and the like, which must do no harm.
        if settings.is_learners_own(key) or (from_builder and not settings.is_changeable(key)):
            if len(self._kept) >= _MOST_KEPT or len(key) + len(value) > 10_000:
                raise Refused("That is too much to keep in `spark.conf`.", "Use a Python dict.")
            self._kept[key] = value
            return
        settings.check_changeable(key)
        self.changed_spark = True
        self._ask_spark(
            build(Operation, set={"pairs": [{"key": key, "value": value}], "silent": from_builder})
        )

    def _get(self, kind: str, operation: Operation) -> list[proto.KeyValue]:
        if kind == "get_with_default":
            wanted = list(operation.get_with_default.pairs)
        else:
            wanted = [proto.KeyValue(key=key) for key in getattr(operation, kind).keys]
        asked = [pair for pair in wanted if pair.key not in self._kept]
        hidden = [pair.key for pair in asked if not settings.is_readable(pair.key)]
        if kind == "get" and not all(map(settings.is_learners_own, hidden)):
            raise Refused(
                f"The setting {hidden[0][:200]!r} cannot be read here.",
                "Settings that start with `spark.sql.` can.",
            )
        # Spark has none of the learner's own keys, and is the one to say so.
        asked = [pair for pair in asked if kind == "get" or pair.key not in hidden]
        field = {"pairs": asked} if kind == "get_with_default" else {"keys": [p.key for p in asked]}
        known = {
            pair.key: pair for pair in self._ask_spark(build(Operation, **{kind: field})).pairs
        }
        return [
            proto.KeyValue(key=pair.key, value=self._kept[pair.key])
            if pair.key in self._kept
            else known.get(pair.key, pair)
            for pair in wanted
        ]
