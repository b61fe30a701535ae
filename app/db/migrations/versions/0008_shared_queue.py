"""The queue that workers share. SQLite has none, since there one process does everything."""

from alembic import op

revision = "0008"
down_revision = "0007"

_OURS = """
CREATE TABLE queue_jobs (
    id text PRIMARY KEY,
    user_id integer NOT NULL,
    kind text NOT NULL,
    priority integer NOT NULL,
    round integer NOT NULL,
    ticket bigint NOT NULL,
    on_draft boolean NOT NULL,
    state text NOT NULL DEFAULT 'queued',
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz,
    task text,
    outcome text
);
CREATE INDEX ix_queue_jobs_unfinished ON queue_jobs (state) WHERE state IN ('queued', 'running');
CREATE INDEX ix_queue_jobs_user_id_created_at ON queue_jobs (user_id, created_at);
CREATE INDEX ix_queue_jobs_ended_at ON queue_jobs (ended_at);

CREATE FUNCTION queue_announce() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NOTIFY spark_forge_jobs;
    RETURN NULL;
END;
$$;
CREATE TRIGGER queue_announce AFTER UPDATE OF state ON queue_jobs
    FOR EACH ROW EXECUTE FUNCTION queue_announce();

CREATE TABLE queue_workers (
    id bigint PRIMARY KEY REFERENCES procrastinate_workers ON DELETE CASCADE,
    slots integer NOT NULL
);
"""


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        # Here, because Alembic loads every migration at every start.
        from procrastinate.schema import SchemaManager

        script = SchemaManager.get_schema() + _OURS
        connection.exec_driver_sql(script, execution_options={"no_parameters": True})
