"""A standalone Spark master with two workers of one core each, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pyspark

HOME = Path(pyspark.__file__).parent
LOOPBACK = "127.0.0.1"
ENVIRONMENT = {
    "SPARK_HOME": str(HOME),
    "SPARK_LOCAL_IP": LOOPBACK,
    "PYSPARK_PYTHON": sys.executable,
}
SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
}


@dataclass
class Cluster:
    url: str
    workers: list[subprocess.Popen]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def kill(process):
    """With its executors, as when a machine is lost."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def standalone(folder):
    port, status_port, processes = free_port(), free_port(), []
    url = f"spark://{LOOPBACK}:{port}"

    def start(role, *options):
        command = ["bash", HOME / "bin/spark-class", f"org.apache.spark.deploy.{role}"]
        environment = {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"} | ENVIRONMENT
        with (folder / f"{len(processes)}.log").open("w") as log:
            process = subprocess.Popen(
                [*command, "--host", LOOPBACK, *map(str, options)],
                env=os.environ | environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        processes.append(process)

    try:
        start("master.Master", "--port", port, "--webui-port", status_port)
        for name in "ab":
            size = ("--cores", 1, "--memory", "1g")
            start("worker.Worker", *size, "--webui-port", 0, "--work-dir", folder / name, url)
        deadline = time.monotonic() + 300
        while _workers_alive(status_port) < 2:
            assert time.monotonic() < deadline, f"the cluster did not start: see {folder}"
            time.sleep(0.5)
        yield Cluster(url, processes[1:])
    finally:
        for process in processes:
            kill(process)


def _workers_alive(status_port):
    try:
        with build_opener(ProxyHandler({})).open(f"http://{LOOPBACK}:{status_port}/json/") as reply:
            return json.load(reply)["aliveworkers"]
    except (URLError, ConnectionError, ValueError):
        return 0
