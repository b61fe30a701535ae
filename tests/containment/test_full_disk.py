"""Real `serve` on a small disk of its own, which fills up and is cleared again."""

import errno
from pathlib import Path

import pytest

from app.bench import product
from tests.containment.test_durability import EXERCISE, LABELS, SUBMIT, grades

# The mount is private to the server, and goes when it does.
ON_A_SMALL_DISK = 'mount -t tmpfs -o size=48m,mode=700 small "$0" && exec "$@"'
ENDINGS = [
    "",
    "result.write.parquet('out'); result = spark.read.parquet('out')",
    "open('note', 'w').close(); print('x' * 9000, file=open('note', 'w'), flush=True)",
    "result = result.orderBy('region').limit(100)",
    "result = result.withColumn('region', F.udf(lambda name: name)('region'))",
]


@pytest.mark.long
@pytest.mark.parametrize("holds_the_database", [True, False])
def test_a_full_disk_costs_no_marks_and_corrupts_nothing(
    tmp_path, course, monkeypatch, holds_the_database
):
    disk = tmp_path / "disk"
    disk.mkdir()
    private = ("unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, str(disk))
    monkeypatch.setattr(product, "COMMAND", (*private, *product.COMMAND))
    data_dir = (disk if holds_the_database else tmp_path) / "data"
    solution = course.exercises[EXERCISE].solutions["python"]
    with product.serving(str(data_dir), TMPDIR=str(disk)) as served:
        served.wait_until_ready()
        as_it_sees = Path(f"/proc/{served.process.pid}/root")

        def outcomes():
            for ending in ENDINGS:
                body = {"source": f"{solution}\n{ending}", "labels": LABELS}
                answer = served.client.post(f"{SUBMIT}?wait=120", json=body).json()
                report = answer.get("report") or {}
                if report.get("verdict") == "platform_fault":
                    yield report["error"]["message"]
                else:
                    yield answer.get("detail") or report["output_ok"] or report

        assert list(outcomes()) == [True] * len(ENDINGS)
        ballast = as_it_sees / disk.relative_to("/") / "ballast"
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
            ballast.write_bytes(bytes(48 * 2**20))
        while_full = [outcome for outcome in outcomes() if outcome is not True]
        assert while_full
        assert [each for each in while_full if "disk is full" not in str(each)] == []
        assert served.client.get("/").status_code == 200
        ballast.unlink()
        assert list(outcomes()) == [True] * len(ENDINGS)
        copy = tmp_path / "copy"
        copy.mkdir()
        for file in (as_it_sees / data_dir.relative_to("/")).glob("*.sqlite3*"):
            (copy / file.name).write_bytes(file.read_bytes())
    assert {verdict for _, _, verdict in grades(copy)} <= {"passed", "failed", "platform_fault"}
