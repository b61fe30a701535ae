"""Run a learner's program, and say how it ended."""

import ast
import builtins
import io
import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.plan import DataSource, LogicalPlan, WithColumnsRenamed

from app.confinement.symptoms import limit_behind
from app.sandbox.inside.examination import examine, nodes_under, note_lines_of_expressions
from app.sandbox.inside.relay import NotAllowed, Relay
from app.sandbox.inside.scene import scene_of, spark_names
from app.sandbox.inside.session import input_frame, make_session, plan_of
from app.sandbox.inside.sites import Sites
from app.sandbox.inside.statements import statements
from app.sandbox.protocol import (
    LONGEST_TEXT,
    SCRIPT_NAME,
    Finding,
    Finished,
    Job,
    Raised,
    Show,
    Site,
    Source,
)

_MOST_RENAMES = 12


class _CountedOutput(io.TextIOWrapper):
    characters = 0

    def write(self, text: str) -> int:
        count = super().write(text)
        self.characters += count
        return count


class _Discarded(io.TextIOWrapper):
    def write(self, text: str) -> int:
        return len(text)


class Interpreter:
    """Made once in the fork server, and used once by each fork."""

    def __init__(self) -> None:
        self.relay = Relay()
        self._spark = make_session(self.relay)
        self._sites = Sites(self._note_plan)
        self._output = _CountedOutput(
            io.BufferedWriter(io.FileIO(1, "w", closefd=False)),
            "utf-8",
            "replace",
            line_buffering=True,
        )
        self._silent = False
        self._renames: list[LogicalPlan] = []
        vars(builtins)["display"] = self._display
        setattr(DataFrame, "display", lambda frame: self._display(frame))  # noqa: B010

    def run(self, job: Job) -> Finished:
        self._sites.reset()
        sys.stdout = self._output
        sys.argv = [SCRIPT_NAME]
        for path, content in job.files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(content)
        self.relay.changed_files()
        if job.examine == "rows":
            note_lines_of_expressions()
        module = sys.modules["__main__"] = ModuleType("__main__")
        names = vars(module)
        names.update({name: input_frame(self._spark, name) for name in job.tables})
        names.update(spark=self._spark, __file__=SCRIPT_NAME)
        try:
            self._run_prelude(job, names)
            self._renames.clear()
            with self._silenced() if job.silent else nullcontext():
                self._run(job.source, SCRIPT_NAME, names, job.notebook)
            self.relay.share_files()  # `result` may read them
            result = names.get("result")
            ending: dict[str, Any] = {
                "result_type": type(result).__name__[:100] if "result" in names else None,
                "plan": plan_of(result) if isinstance(result, DataFrame) else None,
                "spark_names": spark_names(names),
            }
        except BaseException as error:
            if isinstance(error, MemoryError):
                names.clear()
                traceback.clear_frames(error.__traceback__)
            ending = {"raised": self._describe(error)}
        with suppress(OSError, ValueError):
            self._output.flush()
            sys.stderr.flush()
        sites = tuple(self._sites.named())
        # After an error, Spark's latest request must stay the one that failed, to be blamed.
        if job.examine == "rows" or (job.examine == "renames" and "raised" not in ending):
            ending["findings"] = self._examine(job, names.get("result"), sites)
        return Finished(**ending, sites=sites)

    def _examine(self, job: Job, result: object, sites: tuple[Site, ...]) -> tuple[Finding, ...]:
        # Half of what is left, since one question may take two requests.
        spare = max((job.most_requests - self.relay.requests) // 2 - 2, 0)
        nodes = self._renames[: min(_MOST_RENAMES, spare)]
        if job.examine == "rows" and isinstance(result, DataFrame):
            nodes += nodes_under(result._plan)
        if not nodes:
            return ()
        lines = {plan_id: site.line for site in sites for plan_id in site.plan_ids}
        with suppress(Exception), self._silenced():
            return examine(self._spark, nodes, lines.get)
        return ()

    @contextmanager
    def _silenced(self) -> Iterator[None]:
        self._silent = True
        with redirect_stdout(_Discarded(io.BytesIO())), redirect_stderr(sys.stdout):
            yield
        self._silent = False

    def _run_prelude(self, job: Job, names: dict[str, Any]) -> None:
        with self._silenced():
            for number, source in enumerate(job.prelude, 1):
                try:
                    self._run(source, f"block-{number}.py", names, notebook=False)
                except Exception as error:
                    self._sites.statement = None
                    raise EarlierBlockFailed(f"{type(error).__name__}: {error}") from None
        # What an earlier block called `result` is not this block's answer, unless it is used.
        if job.prelude and "result" not in job.source.text:
            names.pop("result", None)

    def _run(self, source: Source, name: str, names: dict[str, Any], notebook: bool) -> None:
        if source.language == "sql":
            self._run_sql(source.text, names, own=name == SCRIPT_NAME)
            return
        tree = ast.parse(source.text, name)
        self._sites.scripts[name] = (source.text, tree)
        linecache.cache[name] = (len(source.text), None, source.text.splitlines(True), name)
        last = tree.body[-1] if tree.body else None
        with suppress(_NormalExit):
            if notebook and isinstance(last, ast.Expr):
                _execute(ast.Module(tree.body[:-1], []), name, names)
                if (value := _execute(ast.Expression(last.value), name, names)) is not None:
                    self._display(value)
            else:
                _execute(tree, name, names)

    def _run_sql(self, script: str, names: dict[str, Any], *, own: bool) -> None:
        frame = None
        for line, text in statements(script):
            if frame is not None and frame.columns:
                self._display(frame)
            code = text[:LONGEST_TEXT]
            self._sites.statement = Site(
                op="sql",
                line=line if own else None,
                code=code,
                fingerprint=" ".join(code.split()),
                plan_ids=(),
            )
            # Padded, so that Spark's line numbers are the editor's.
            frame = self._spark.sql("\n" * (line - 1) + text)
        self._sites.statement = None
        if frame is not None and own:
            names["result"] = frame

    def _display(self, value: object) -> None:
        if self._silent:
            return
        if isinstance(value, DataFrame):
            self._output.flush()
            self.relay.ask(Show(plan=plan_of(value), position=self._output.characters))
        else:
            print(repr(value))

    def _note_plan(self, plan: LogicalPlan) -> None:
        self.relay.may_read_files |= isinstance(plan, DataSource)
        if isinstance(plan, WithColumnsRenamed) and len(self._renames) < _MOST_RENAMES:
            self._renames.append(plan)

    def _describe(self, error: BaseException) -> Raised:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == SCRIPT_NAME]
        line = lines[-1] if lines else self._sites.statement and self._sites.statement.line
        message = str(error)
        if isinstance(error, SyntaxError) and error.filename == SCRIPT_NAME:
            line, message = error.lineno, error.msg
        return Raised(
            exception=type(error).__name__[:100],
            message=message[:LONGEST_TEXT].encode(errors="replace").decode(),
            line=line or None,
            failure=vars(error).get("spark_failure"),
            refusal=error.refusal if isinstance(error, NotAllowed) else None,
            limit=limit_behind(error),
            scene=scene_of(error),
        )


class EarlierBlockFailed(Exception):
    pass


class _NormalExit(Exception):
    pass


def _execute(tree: ast.Module | ast.Expression, name: str, names: dict[str, Any]) -> object:
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    try:
        return eval(compile(tree, name, mode, dont_inherit=True), names)
    except SystemExit as stop:
        if stop.code:
            raise
        raise _NormalExit from None
