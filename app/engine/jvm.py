"""One running Spark: reached by gRPC for queries, and by py4j for what Connect does not offer."""

import json
import os
import secrets
import subprocess
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import grpc
from py4j.java_gateway import GatewayParameters, JavaClass, JavaGateway
from pyspark.sql.connect.proto.base_pb2_grpc import SparkConnectServiceStub

from app.engine.errors import java_errors
from app.engine.profiles import server_settings
from app.gatekeeper.functions import CALL_JAVA
from app.limits import PlatformFault

_CATALYST = "org.apache.spark.sql.catalyst"
_FOR_CLUSTERS = (
    r"^(yarn|ipc|ha|dfs|fs\.(s3a|gs|azure|adl|viewfs|ftp)|hadoop\.(http|registry|ssl|zk)"
    r"|hadoop\.security\.(group\.mapping\.ldap|kms)|mapreduce\.(jobhistory|shuffle|reduce))\."
)


class Jvm:
    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        self.process = process
        self.folder = folder
        self.session_count = 0  # as of the latest health check
        assert process.stdout is not None
        port, secret = process.stdout.readline().strip(), process.stdout.readline().strip()
        if not port.isdigit():
            reason = (folder / "stderr").read_text(errors="replace")[-500:] or port.decode()
            raise PlatformFault(f"Java 17 or later is needed, and it did not start: {reason}")
        gateway = GatewayParameters(port=int(port), auth_token=secret.decode())
        self._gateway = JavaGateway(gateway_parameters=gateway)
        self.java = cache(self._java_class)
        self.scala = cache(self._scala_object)
        self.function_group = lru_cache(maxsize=1024)(self._function_group)
        self.prepare_for_files = cache(self._drop_cluster_settings)
        token = secrets.token_hex(16)
        self.credentials = (("authorization", f"Bearer {token}"),)
        with java_errors():
            self._start_spark(token)
            port = self.connect_service.localPort()
        self._channel = grpc.insecure_channel(
            f"127.0.0.1:{int(port)}",
            options=[
                ("grpc.max_receive_message_length", -1),
                ("grpc.max_metadata_size", 2**22),
                ("grpc.enable_http_proxy", 0),
            ],
        )
        self.connect = SparkConnectServiceStub(self._channel)  # type: ignore[no-untyped-call]

    def _java_class(self, name: str) -> Any:
        return JavaClass(name, self._gateway._gateway_client)

    def _scala_object(self, name: str) -> Any:
        return getattr(self.java(f"{name}$"), "MODULE$")

    def _start_spark(self, token: str) -> None:
        # More slots than cores, so that one run's endless tasks leave room for the others.
        slots = max(32, 4 * len(os.sched_getaffinity(0)))
        conf = self.java("org.apache.spark.SparkConf")(False)
        for key, value in server_settings(self.folder, token, slots).items():
            conf.set(key, value)
        # SQL also hides in column defaults, where the gatekeeper does not look.
        self._functions = self.scala(f"{_CATALYST}.analysis.FunctionRegistry").builtin()
        for name in CALL_JAVA:
            self._functions.dropFunction(self.java(f"{_CATALYST}.FunctionIdentifier")(name))
        self.context = self.java("org.apache.spark.SparkContext")(conf)
        self.connect_service = self.scala(
            "org.apache.spark.sql.connect.service.SparkConnectService"
        )
        self.sessions = self.connect_service.sessionManager()
        self.relation_parser = self.java("org.apache.spark.connect.proto.Relation").parser()
        self.hash_map_class = self.java("java.util.HashMap")().getClass()
        self.json = self.java("com.fasterxml.jackson.databind.ObjectMapper")()
        self.json.registerModule(
            self.java("com.fasterxml.jackson.module.scala.DefaultScalaModule")()
        )
        unlimited = self.java("com.fasterxml.jackson.core.StreamWriteConstraints").builder()
        self.json.getFactory().setStreamWriteConstraints(unlimited.maxNestingDepth(2**20).build())

    def _drop_cluster_settings(self) -> None:
        """Each read or write of a file copies, compresses and unpacks all of Hadoop's settings."""
        with java_errors():
            # The first of these adds its own defaults, and would bring the dropped ones back.
            self.java("org.apache.hadoop.mapred.JobConf")()
            settings = self.context.hadoopConfiguration()
            unused = settings.getValByRegex(_FOR_CLUSTERS)
            for key in json.loads(self.json.writeValueAsString(unused)):
                settings.unset(key)

    def _function_group(self, name: str) -> str:
        with java_errors():
            known = self._functions.lookupFunction(
                self.java(f"{_CATALYST}.FunctionIdentifier")(name)
            )
            return str(known.get().getGroup()).removesuffix("_funcs") if known.isDefined() else ""

    def abandoned_tasks(self) -> set[int]:
        """Tasks that still run although their job was cancelled."""
        with java_errors():
            running = self.context.taskScheduler().taskIdToTaskSetManager()
            entries = running.entrySet().toArray()
            return {entry.getKey() for entry in entries if entry.getValue().isZombie()}

    def count_sessions(self) -> None:
        with java_errors():
            self.session_count = self.sessions.listActiveSessions().size()

    def kill(self) -> None:
        self.process.kill()

    def close(self) -> None:
        self._channel.close()
        self._gateway._gateway_client.is_connected = False
        self._gateway.close()
