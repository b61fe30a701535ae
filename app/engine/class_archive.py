"""An archive of Spark's loaded classes, with which the JVM starts in about half the time."""

import shutil
from datetime import date
from decimal import Decimal

import pyarrow as pa

from app.connect.arrow import to_stream
from app.connect.protos import build, proto
from app.engine.jvm import Jvm
from app.engine.jvm_launcher import CLASS_ARCHIVE
from app.engine.jvm_process import start_jvm
from app.engine.profiles import FOR_PURPOSE
from app.engine.session import Session
from app.engine.spark import Spark
from app.limits import PlatformFault
from app.plans.tree import Node
from app.settings import Settings
from app.workdir import private_folder

_REHEARSAL = """
SELECT DISTINCT k, explode(split(upper(k), ',')), rank() OVER (PARTITION BY k ORDER BY total)
FROM (SELECT k, count(*), sum(coalesce(v, 0) - 1) total FROM rows WHERE k IN ('a') GROUP BY k)
LEFT JOIN (SELECT * FROM rows UNION ALL SELECT * FROM rows) USING (k)
"""


def make_class_archive(settings: Settings) -> None:
    """From a JVM that never meets learner code. Raises PlatformFault or OSError."""
    CLASS_ARCHIVE.parent.mkdir(parents=True, exist_ok=True)
    with private_folder() as folder:
        made = folder / CLASS_ARCHIVE.name
        with start_jvm(folder, settings, archive_to=made) as process:
            try:
                jvm = Jvm(process, folder)
                _rehearse_widely(Spark(jvm))
                jvm.close()
                process.communicate()  # it writes the archive as it exits
            finally:
                process.kill()
        if not made.is_file():
            raise PlatformFault("This Java cannot archive classes.")
        partial = CLASS_ARCHIVE.with_suffix(".partial")
        shutil.move(made, partial)
        partial.replace(CLASS_ARCHIVE)


def _rehearse_widely(spark: Spark) -> None:
    """Loads most of the classes that a course needs."""
    spark.rehearse()
    rows = pa.table({"k": ["a", "b"], "v": [Decimal("1.5"), None], "day": [date(2025, 1, 1)] * 2})
    dataset = spark.datasets.load("rehearsal", to_stream(rows))
    query = build(proto.Relation, sql={"query": _REHEARSAL})
    shown = {"show_string": {"input": query, "num_rows": 20, "truncate": 20}}
    for settings in ({}, *FOR_PURPOSE.values()):
        session = Session.create(spark.jvm, settings, spark.jvm.folder / "warehouse")
        session.over(dataset.rows, dataset.schema).createOrReplaceTempView("rows")
        list(session.execute(build(proto.Plan, root=shown)))
        session.physical_plan(Node(query), {})
        session.close()
