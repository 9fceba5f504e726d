"""`hubbub label --spark`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import polars as pl

from hubbub.cli.console import say
from hubbub.cli.inputs import Job
from hubbub.cli.options import Inputs, Output
from hubbub.errors import HubbubError, require
from hubbub.files import Account, ReadOptions
from hubbub.models import Labeller
from hubbub.narrowing import Narrowing

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def batches(url: str, job: Job, labeller: Labeller) -> Iterator[pl.DataFrame]:
    """The job's posts, read on this machine and labelled on the cluster."""
    with _session(url) as session:
        from hubbub.spark.partitions import label_batch

        for posts in job.batches():
            yield job.narrowing.after_labels(label_batch(session, posts, labeller), job.account)


def label_lake(
    url: str | None, inputs: Inputs, output: Output, labeller: Labeller, *, destination: str
) -> None:
    """Parquet in and Parquet out, with no post passing through this machine but a sample."""
    if url is None or output.path or inputs.pseudonymise:
        raise HubbubError("--spark-output needs --spark URL, and takes no -o or --pseudonymise.")
    narrowing = Narrowing(**inputs.arguments_for(Narrowing))

    def label(posts: pl.DataFrame) -> pl.DataFrame:
        narrowing.check(posts.columns)
        return narrowing.after_labels(
            labeller(narrowing.before_labels(posts, Account())), Account()
        )

    with _session(url) as session:
        from hubbub.spark.partitions import extend

        posts = session.read.parquet(*inputs.paths)
        extend(posts, label, **inputs.arguments_for(ReadOptions)).write.parquet(destination)
    say(f"Wrote {destination}.")


@contextmanager
def _session(url: str) -> Iterator["SparkSession"]:
    require("pyspark", extra="spark", job="--spark")
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.Builder().appName("hubbub")
    builder = builder.remote(url) if url.startswith("sc://") else builder.master(url)
    try:
        with builder.getOrCreate() as session:
            yield session
    except (PySparkException, Py4JError) as error:
        cause = " ".join(str(error).splitlines()[:2])[:300]
        raise HubbubError(
            f"Spark at {url} failed: {cause} It needs Java 17, and Hubbub on every worker."
        ) from error
