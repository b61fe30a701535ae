"""The table `queue_jobs`: each job's task, state and outcome. None of it needs a backup.

Procrastinate's own row, the ticket, holds only the id, since its arguments end up in logs.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from procrastinate import SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job as Ticket
from procrastinate.manager import JobManager
from psycopg.conninfo import make_conninfo
from sqlalchemy import URL, Connection, Engine, Row, create_engine, text
from sqlalchemy.exc import OperationalError

from app.jobs.orders import Load, Order
from app.jobs.queue import State
from app.jobs.tasks import TASK

CHANNEL = "spark_forge_jobs"  # a trigger notifies it whenever a job changes its state
QUEUE, TASK_NAME = "learners", "perform"
KEPT_MINUTES = 10  # after a job has ended; a minute at least, for the rate limit

_UNFINISHED = "state IN ('queued', 'running')"
_ROUNDS = 2**30  # of one priority; they begin again whenever the queue is empty
_tickets = JobManager(SyncPsycopgConnector())


def open_engine(url: URL) -> Engine:
    """For single statements. They need not wait for the disk: a job that is lost is done again."""
    options = f"{url.query.get('options', '')} -c synchronous_commit=off"
    return create_engine(
        url.update_query_dict({"options": options}),
        isolation_level="AUTOCOMMIT",
        pool_pre_ping=True,
        hide_parameters=True,
    )


def libpq_address(url: URL) -> str:
    """It holds the password."""
    parts: dict[str, Any] = url.translate_connect_args(username="user", database="dbname")
    return make_conninfo(**{**parts, **url.query})


def lock_learner(connection: Connection, user_id: int) -> None:
    connection.execute(text("SELECT pg_advisory_xact_lock(1, :user)"), {"user": user_id})


def census(connection: Connection, user_id: int) -> Row[int, int, int]:
    """Unfinished jobs, those of this learner, and how many they began in the last minute."""
    counts = f"""
        SELECT count(*), count(*) FILTER (WHERE user_id = :user), (
            SELECT count(*) FROM queue_jobs
            WHERE user_id = :user AND created_at > now() - interval '1 minute'
        ) FROM queue_jobs WHERE {_UNFINISHED}"""
    return connection.execute(text(counts), {"user": user_id}).one()


def add(connection: Connection, order: Order, *, on_draft: bool) -> None:
    """The ticket's lock keeps a learner to one running job, and its priority makes the turns.

    As in FairQueue, a job joins the round after the one under way and after its learner's last.
    """
    last_round = f"""
        SELECT greatest(
            coalesce(max(round) FILTER (WHERE state = 'running'), min(round) - 1, 0),
            max(round) FILTER (WHERE user_id = :user)
        ) FROM queue_jobs WHERE {_UNFINISHED} AND priority = :priority"""
    values = {"id": order.id, "user": order.user_id, "priority": int(order.priority)}
    turn = connection.execute(text(last_round), values).scalar_one() + 1
    ticket = Ticket(
        queue=QUEUE,
        task_name=TASK_NAME,
        task_kwargs={"job_id": order.id},
        lock=str(order.user_id),
        queueing_lock=None,
        priority=-(order.priority * _ROUNDS + turn),
    )
    try:
        ticket = _tickets.defer_job(ticket, connection.connection.driver_connection)
    except ConnectorException as error:
        raise OperationalError(None, None, error) from error
    insert = """
        INSERT INTO queue_jobs (id, user_id, kind, priority, round, ticket, on_draft, task)
        VALUES (:id, :user, :kind, :priority, :round, :ticket, :on_draft, :task)
        ON CONFLICT (id) DO UPDATE SET
            priority = :priority, round = :round, ticket = :ticket, task = :task,
            state = 'queued', outcome = NULL, ended_at = NULL"""
    task = {"kind": order.task.kind, "task": TASK.dump_json(order.task).decode()}
    turn_and_ticket = {"round": turn, "ticket": ticket.id, "on_draft": on_draft}
    connection.execute(text(insert), values | task | turn_and_ticket)


def read(connection: Connection, job_ids: Collection[str]) -> Sequence[Row[*tuple[Any, ...]]]:
    jobs = """
        SELECT id, user_id, kind, state, outcome, coalesce(place, 0) AS place
        FROM queue_jobs LEFT JOIN (
            SELECT id, row_number() OVER (ORDER BY priority, round, ticket) AS place
            FROM queue_jobs WHERE state = 'queued'
        ) AS line USING (id) WHERE id = ANY(:ids)"""
    return connection.execute(text(jobs), {"ids": list(job_ids)}).all()


def begin(connection: Connection, job_id: str) -> Row[*tuple[Any, ...]] | None:
    """None if the job has ended already."""
    claim = f"""
        UPDATE queue_jobs SET state = 'running' WHERE id = :id AND {_UNFINISHED}
        RETURNING task, on_draft, user_id, priority"""
    return connection.execute(text(claim), {"id": job_id}).first()


def put_back(connection: Connection, job_id: str) -> None:
    wait = "UPDATE queue_jobs SET state = 'queued' WHERE id = :id AND state = 'running'"
    connection.execute(text(wait), {"id": job_id})


def end(connection: Connection, job_id: str, state: State, outcome: str | None) -> int | None:
    """Gives the ticket, unless the job had ended already."""
    settle = f"""
        UPDATE queue_jobs SET state = :state, outcome = :outcome, task = NULL, ended_at = now()
        WHERE id = :id AND {_UNFINISHED} RETURNING ticket"""
    values = {"id": job_id, "state": state, "outcome": outcome}
    return connection.execute(text(settle), values).scalar()


def cancel(connection: Connection, job_id: str) -> None:
    if ticket := end(connection, job_id, "cancelled", None):
        # Even if this fails, the job will not begin, and one that has begun will not count.
        with suppress(ConnectorException):
            driver = connection.connection.driver_connection
            _tickets.cancel_job_by_id(ticket, abort=True, delete_job=True, connection=driver)


def prune(connection: Connection) -> None:
    old = f"DELETE FROM queue_jobs WHERE ended_at < now() - interval '{KEPT_MINUTES} minutes'"
    connection.execute(text(old))


def add_worker(connection: Connection, worker_id: int, slots: int) -> None:
    insert = "INSERT INTO queue_workers (id, slots) VALUES (:id, :slots)"
    connection.execute(text(insert), {"id": worker_id, "slots": slots})


def load(connection: Connection, silent_seconds: float) -> Load:
    counts = """
        SELECT
            (SELECT count(*) FROM queue_jobs WHERE state = 'queued'),
            (SELECT count(*) FROM queue_jobs WHERE state = 'running'),
            count(*), coalesce(sum(slots), 0)
        FROM queue_workers JOIN procrastinate_workers USING (id)
        WHERE last_heartbeat > now() - make_interval(secs => :silent)"""
    return Load(*connection.execute(text(counts), {"silent": silent_seconds}).one())
