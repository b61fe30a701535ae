"""The least that any answer can take: a one-row query, straight to a JVM set up as ours is."""

from app.bench.figures import Timing, timed
from app.engine.supervisor import Supervisor
from app.settings import Settings

_WARM_UP = 500


def one_row_query(rounds: int) -> Timing:
    supervisor = Supervisor(Settings())
    try:
        probe = supervisor.spark().probe
        return Timing.of([timed(probe) for _ in range(_WARM_UP + rounds)][_WARM_UP:])
    finally:
        supervisor.stop()
