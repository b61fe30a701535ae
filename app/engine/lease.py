"""One run's use of the engine: answers its requests, and stops it when it must."""

import math
import threading
import time
from contextlib import suppress

from google.protobuf.message import DecodeError

from app.connect.messages import Answer, Call, Failure, Refusal, Upload
from app.connect.protos import proto
from app.engine import evaluation
from app.engine.errors import JvmLost, SparkError
from app.engine.plan_traits import plan_traits
from app.engine.protocol import (
    Blame,
    Culprit,
    Evaluate,
    Files,
    ListFiles,
    ListTraits,
    Preview,
    Reply,
    Request,
    Stopped,
)
from app.engine.script_calls import ScriptCalls
from app.engine.strain import Crashed, Strained
from app.engine.workspace import Workspace
from app.engine.xray import XrayCalls
from app.engine.xray_protocol import XrayRequest
from app.limits import LimitExceeded, PlatformFault, Refused

_USUAL_RELATIONS = 50
_SECONDS_FOR_A_RELATION = 0.2


class Lease:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.deadline = time.monotonic() + workspace.limits.wall_seconds
        self.busy_since = math.inf
        self.had_company = False
        self.stopped: LimitExceeded | None = None
        self.interrupted = threading.Event()  # the JVM took the interrupt, so it was not frozen
        self._calls = ScriptCalls(workspace)
        self._xray = XrayCalls(workspace)
        self._failure: Failure | None = None
        self._culprit: int | None = None
        self._relations = 0  # in the latest plan

    def answer(self, request: Request) -> Reply:
        """Raises JvmLost."""
        self.busy_since = time.monotonic()
        try:
            reply = self._answer_or_explain(request)
        finally:
            self.busy_since = math.inf
        return self.verdict(self.stopped) if self.stopped else reply

    def verdict(self, limit: LimitExceeded) -> Stopped:
        in_doubt = isinstance(limit, Strained if self.had_company else Crashed)
        return Stopped(
            cause="strain" if in_doubt else "limit", limit=limit.name, message=str(limit)
        )

    def interrupt(self) -> None:
        """Returns at once, even if the JVM is frozen."""

        def send() -> None:
            with suppress(JvmLost, SparkError):
                self.workspace.interrupt()
                self._xray.interrupt()
                self.interrupted.set()

        threading.Thread(target=send, daemon=True).start()

    def _answer_or_explain(self, request: Request) -> Reply:
        try:
            try:
                reply = self._answer(request)
                self._xray.note(self._calls.latest)
                return reply
            except SparkError as error:
                self._failure, self._culprit = error.failure, error.plan_id
                return self.workspace.checked(error.failure)
        except LimitExceeded as limit:
            self.interrupt()
            return self.verdict(limit)
        except Refused as refused:
            return Refusal(message=str(refused), hint=refused.hint, plan_id=refused.plan_id)
        except DecodeError:
            return Refusal(
                message="That is not a Spark request.", hint="Use PySpark's own methods."
            )
        except RecursionError:
            return self.verdict(LimitExceeded.of(self.workspace.limits, "plan_depth"))
        except PlatformFault as fault:
            return Stopped(cause="fault", message=str(fault))

    def _answer(self, request: Request) -> Reply:
        workspace = self.workspace
        if isinstance(request, XrayRequest):
            return self._xray.answer(request)
        match request:
            case Call():
                return self._calls.answer(request)
            case Upload():
                return self._upload(request)
            case Preview():
                return evaluation.own_output(workspace, self._vetted(request.plan), request.rows)
            case Evaluate():
                relation = self._vetted(request.plan)
                self.deadline += self._time_to_plan_again()
                evaluated = evaluation.evaluate(
                    workspace, relation, with_steps=request.classify, rows=request.rows
                )
                if isinstance(evaluated.output, Failure):
                    self._failure = evaluated.output
                return evaluated
            case Blame() if self._calls.latest is not None and self._failure:
                return Culprit(
                    plan_id=evaluation.blame(workspace, self._calls.latest, self._failure)
                )
            case Blame():
                return Culprit(plan_id=self._culprit)
            case ListTraits():
                return plan_traits(workspace, self._vetted(request.plan), request.with_steps)
            case ListFiles():
                return Files(paths=tuple(workspace.files()))
        raise PlatformFault(f"The engine did not expect {request.type!r}.")

    def _time_to_plan_again(self) -> float:
        """That we plan a long pipeline for each case and each kind is not the learner's doing."""
        steps = max(self._relations - _USUAL_RELATIONS, 0)
        return min(steps * _SECONDS_FOR_A_RELATION, self.workspace.limits.wall_seconds)

    def _upload(self, upload: Upload) -> Reply:
        try:
            self.workspace.add_file(upload.path, upload.content)
        except OSError as error:
            message = f"Spark cannot be given the file {upload.path!r}: {error.strerror}."
            return self.workspace.checked(Failure(message=message))
        self.workspace.check_disk()
        return Answer()

    def _vetted(self, plan: bytes) -> proto.Relation:
        self._calls.latest = None
        relation: proto.Relation = proto.Relation.FromString(plan)
        self._relations = self._calls.vet(relation).relations
        return relation
