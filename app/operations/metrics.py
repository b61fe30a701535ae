"""The figures of the whole site, and their form for Prometheus."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from app.db.database import Database
from app.db.tables import Submission, now
from app.grading.report import Verdict
from app.operations import engines, totals
from app.operations.engines import Engines
from app.operations.totals import Durations, Totals


@dataclass(frozen=True, slots=True)
class Figures(Collector):
    waiting: int
    running: int
    workers: int
    oldest_seconds: float  # of the submissions that have no grade yet
    engines: Engines
    totals: Totals

    def collect(self) -> Iterator[Metric]:
        for name, meaning, value in (
            ("queue_depth", "Jobs that wait for a worker.", self.waiting),
            ("jobs_running", "Jobs that a worker has begun.", self.running),
            ("workers", "Live workers.", self.workers),
            ("engines", "Engines that answer.", self.engines.answering),
            (
                "oldest_ungraded_seconds",
                "Age of the oldest submission with no grade.",
                self.oldest_seconds,
            ),
        ):
            yield GaugeMetricFamily(f"spark_forge_{name}", meaning, value)
        yield _histogram("wait", "From accepting a submission to starting on it.", self.totals.wait)
        yield _histogram(
            "grading", "From starting on a submission to its grade.", self.totals.grading
        )
        verdicts = CounterMetricFamily("spark_forge_verdicts", "Grades stored.", labels=["verdict"])
        for verdict in get_args(Verdict):
            verdicts.add_metric([verdict], self.totals.verdicts.get(verdict, 0))
        yield verdicts
        yield CounterMetricFamily(
            "spark_forge_engine_restarts", "Times that Spark started again.", self.engines.restarts
        )


def gather(database: Database, *, waiting: int, running: int, workers: int) -> Figures:
    totals.save(database)
    with database() as session:
        oldest = session.scalar(select(func.min(Submission.accepted_at)).filter_by(state="queued"))
        age = max((now() - oldest).total_seconds(), 0.0) if oldest else 0.0
        return Figures(waiting, running, workers, age, engines.read(session), totals.read(session))


def _histogram(name: str, meaning: str, durations: Durations) -> Metric:
    buckets = [
        ("+Inf" if bound == inf else str(bound), count)
        for bound, count in durations.at_most.items()
    ]
    return HistogramMetricFamily(f"spark_forge_{name}_seconds", meaning, buckets, durations.seconds)
