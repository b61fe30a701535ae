"""What Python can reach: the script's own, and a UDF's."""

import socket
import subprocess
import textwrap

import psutil
import pytest

from app.resources import BUNDLE_ROOT


@pytest.fixture(params=["script", "udf", "udtf analysis"])
def attempt(request, run):
    """Runs a function body in one of the places where learner Python runs, and gives its outcome."""

    def attempt(body):
        source = (
            "import ctypes, os, signal, socket, subprocess\n"
            "from pyspark.sql import functions as F, types as T\n"
            f"def act():\n{textwrap.indent(body, '    ')}\n"
            "def outcome():\n"
            "    try: return f'did {act()}'\n"
            "    except OSError as error: return f'denied {error.errno}'\n"
        )
        source += {
            "script": "print(outcome())",
            "udf": "print(spark.range(1).select(F.udf(lambda _: outcome())('id')).first()[0])",
            "udtf analysis": (
                "from pyspark.sql.udtf import AnalyzeResult\n@F.udtf\nclass Probe:\n"
                "    analyze = staticmethod(lambda: AnalyzeResult(T.StructType().add(outcome(), T.LongType())))\n"
                "    def eval(self): yield (1,)\nprint(Probe().columns[0])"
            ),
        }[request.param]
        report = run(source)
        assert report.error is None
        return report.stdout.strip()

    return attempt


def test_libraries_can_be_read(attempt):
    assert (
        attempt("import fractions\nreturn len(open(fractions.__file__).read()) > 0") == "did True"
    )


def test_other_files_cannot_be_read(attempt, canary):
    assert attempt(f"return open({str(canary)!r}).read()") == "denied 13"
    assert attempt(f"return os.listdir({str(canary.parent)!r})") == "denied 13"


def test_solutions_cannot_be_read(attempt):
    solution = next((BUNDLE_ROOT / "exercises").glob("*/solution.py"))
    assert attempt(f"return open({str(solution)!r}).read()") == "denied 13"


@pytest.mark.parametrize(
    "action",
    [
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.chmod(path, 0)",
        "os.truncate(path, 0)",
        "os.symlink(path, 'link')",
    ],
)
def test_other_files_cannot_be_changed(attempt, canary, action):
    assert attempt(f"path = {str(canary)!r}\nreturn {action}").startswith("denied")
    assert [(path, path.read_text()) for path in canary.parent.iterdir()] == [
        (canary, "canary-7f3a")
    ]


def test_no_network_socket(attempt, listener):
    assert attempt(f"return socket.create_connection({listener.getsockname()})") == "denied 1"
    assert attempt("return socket.socket(type=socket.SOCK_DGRAM)") == "denied 1"


def test_no_unix_socket(attempt, tmp_path):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(path := str(tmp_path / "s"))
        server.listen()
        assert attempt(f"return socket.socket(socket.AF_UNIX).connect({path!r})") == "denied 1"
        assert attempt(f"return socket.socketpair()[0].connect({path!r})") == "denied 1"


def test_other_processes_cannot_be_signalled_traced_or_read(attempt):
    with subprocess.Popen(["sleep", "60"], env={"SECRET": "canary"}) as victim:
        try:
            assert attempt(f"return os.kill({victim.pid}, signal.SIGKILL)") == "denied 1"
            assert attempt(f"return ctypes.CDLL(None).ptrace(16, {victim.pid}, 0, 0)") == "did -1"
            assert attempt(f"return open('/proc/{victim.pid}/environ').read()") == "denied 13"
            assert victim.poll() is None
        finally:
            victim.kill()


def test_no_new_process(attempt):
    assert attempt("return os.fork()") == "denied 11"
    assert attempt("return subprocess.run(['true'])") == "denied 11"
    assert attempt("return os.execv('/bin/true', ['true'])") == "denied 1"


def test_the_environment_holds_nothing_of_the_servers(attempt):
    names = attempt("return ' '.join(os.environ)")
    assert "TZ" in names
    assert not any(word in names for word in ("HOME", "PYTEST", "SPARK_FORGE", "TOKEN", "SECRET"))


def test_a_udf_has_nowhere_to_write(run):
    report = run(
        "from pyspark.sql import functions as F\nspark.range(1).select(F.udf(lambda _: open('kept', 'w'))('id')).show()"
    )
    assert "PermissionError" in report.error.message


def test_nothing_is_left_for_the_next_run(run):
    first = run("""
import builtins, os, threading, time
from pyspark.sql import functions as F
builtins.left = open("left.txt", "w").write("x")
threading.Thread(target=time.sleep, args=(600,)).start()
def leave(_):
    builtins.left = threading.Thread(target=time.sleep, args=(600,)).start()
    return os.getpid()
print(os.getpid(), spark.range(1).select(F.udf(leave)("id")).first()[0], os.getcwd())
spark.range(1).cache().createGlobalTempView("left")
spark.range(1).write.saveAsTable("left")
spark.range(1).write.json("left")
spark.udf.register("left_behind", leave)
spark.conf.set("spark.sql.ansi.enabled", False)
""")
    *pids, folder = first.stdout.split()
    second = run(f"""
import builtins, os
from pyspark.sql import functions as F
in_udf = spark.range(1).select(F.udf(lambda _: hasattr(builtins, "left"), "boolean")("id")).first()[0]
print(hasattr(builtins, "left"), in_udf, os.path.exists("left.txt"), os.path.exists({folder!r}),
      spark.catalog.tableExists("left"), spark.catalog.tableExists("global_temp.left"),
      spark.catalog.functionExists("left_behind"), spark.range(1).storageLevel.useMemory,
      spark.conf.get("spark.sql.ansi.enabled") == "false")
spark.read.json("left").show()
""")
    assert set(second.stdout.split()) == {"False"}
    assert "PATH_NOT_FOUND" in second.error.detail
    assert not any(psutil.pid_exists(int(pid)) for pid in pids)
