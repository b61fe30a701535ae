"""Start the JVM's process."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from app.confinement.process import FORK_SERVER_ENVIRONMENT
from app.engine.jvm_launcher import CLASS_ARCHIVE
from app.limits import Limits, PlatformFault
from app.settings import Settings

OUT_OF_MEMORY_EXIT = 3
_OPENED_PACKAGES = [
    "java.lang",
    "java.lang.invoke",
    "java.lang.reflect",
    "java.io",
    "java.net",
    "java.nio",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "jdk.internal.ref",
    "jdk.internal.misc",
    "sun.nio.ch",
    "sun.nio.cs",
    "sun.security.action",
    "sun.util.calendar",
]
# The optimizing compiler takes a core for minutes, and pays off only after that.
_QUICK_COMPILER_ONLY = [
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=240m",  # which that would shrink to less than Spark needs
    # Much of Spark runs once for each query, and would be interpreted for hundreds of them.
    "-XX:Tier3InvocationThreshold=30",
    "-XX:Tier3MinInvocationThreshold=15",
    "-XX:Tier3CompileThreshold=500",
    "-XX:Tier0InvokeNotifyFreqLog=4",
]

_NO_LOGS = """
appender.nowhere.type = Null
appender.nowhere.name = nowhere
rootLogger.level = off
rootLogger.appenderRef.nowhere.ref = nowhere
"""


def find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=f"{home}/bin" if home else None)
    if java is None:
        raise PlatformFault(
            "Java was not found. Install Java 17 or later (`apt install default-jre-headless`), "
            "or point JAVA_HOME at it."
        )
    return java


def start_jvm(
    folder: Path, settings: Settings, archive_to: Path | None = None
) -> "subprocess.Popen[bytes]":
    """It prints the port and the token of its py4j gateway. It dies with the calling thread."""
    jars = sorted(Path(str(distribution("pyspark").locate_file("pyspark/jars"))).glob("*.jar"))
    # Logs would hold learners' data, and learners could fill the disk with them.
    (folder / "log4j2.properties").write_text(_NO_LOGS)
    java = [
        find_java(),
        f"-Xmx{settings.engine_memory_mb}m",
        "-Xss64m",  # Spark recurses once or more for each call in a chain
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UseParallelGC",
        "-XX:MaxHeapFreeRatio=60",  # or the heap creeps up to its limit, though it holds no more
        "-XX:-UsePerfData",
        *_archive_options(archive_to),
        "-Xlog:disable",  # it would write among the lines that we read
        *("-Xms400m", "-Xmn200m", "-XX:+UseTransparentHugePages"),
        *(_QUICK_COMPILER_ONLY if settings.engine_quick_start else ()),
        # After running out of memory, any thread may be broken. A new JVM is sound.
        "-XX:+ExitOnOutOfMemoryError",
        "-XX:MaxDirectMemorySize=256m",
        "--sun-misc-unsafe-memory-access=allow",
        "--enable-native-access=ALL-UNNAMED",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Djava.net.preferIPv4Stack=true",
        "-Dlog4j2.configurationFile=log4j2.properties",
        f"-Djava.io.tmpdir={folder}",
        f"-Duser.home={folder}",
        "-Duser.timezone=UTC",
        *("-cp", os.pathsep.join(map(str, jars))),
        *("py4j.GatewayServer", "--die-on-broken-pipe", "--enable-auth", "0"),
    ]
    launcher = [
        sys.executable,
        "-I",
        "-m",
        "app.engine.jvm_launcher",
        str(os.getpid()),
        str(folder),
    ]
    with (folder / "stderr").open("wb") as stderr:
        return subprocess.Popen(
            [*launcher, *java],
            cwd=folder,
            env={
                "PATH": "/usr/bin:/bin",
                "LC_ALL": "C.UTF-8",
                "MALLOC_ARENA_MAX": "2",
                "SPARK_LOCAL_IP": "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME": "localhost",
                "SPARK_USER": "learner",
                "HADOOP_USER_NAME": "learner",
                "PYSPARK_PYTHON": str(_write_python_stand_in(folder, settings.limits)),
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
        )


def _archive_options(archive_to: Path | None) -> list[str]:
    if archive_to is not None:
        return [f"-XX:ArchiveClassesAtExit={archive_to}"]
    # The JVM passes over one that was made for another Java or other jars.
    return [f"-XX:SharedArchiveFile={CLASS_ARCHIVE}"] if CLASS_ARCHIVE.is_file() else []


def _write_python_stand_in(folder: Path, limits: Limits) -> Path:
    """Whatever Python process Spark asks for, it gets our daemon, whose workers are confined."""
    variables = (f"{name}={value}" for name, value in FORK_SERVER_ENVIRONMENT.items())
    daemon = [sys.executable, "-I", "-m", "app.engine.udf_daemon", limits.model_dump_json()]
    script = folder / "python"
    script.write_text(f'#!/bin/sh\nexec env {shlex.join([*variables, *daemon])} "$@"\n')
    script.chmod(0o700)
    return script
