import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from pyspark.sql import SparkSession, functions

import hubbub
import hubbub.spark
from hubbub.demo import made_up_posts
from hubbub.spark.partitions import mapped
from tests.spark import cluster as clusters

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java 17 on PATH")

POSTS = made_up_posts().head(600).select("id", "created_at", "airline", message="text")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in clusters.ENVIRONMENT.items():
            patch.setenv(name, value)
        with clusters.standalone(tmp_path_factory.mktemp("cluster")) as started:
            yield started


@pytest.fixture(scope="module")
def connect_port():
    return clusters.free_port()


@pytest.fixture(scope="module")
def session(cluster, connect_port):
    """A session on the cluster, which is also a Spark Connect server."""
    settings = clusters.SETTINGS | {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": clusters.LOOPBACK,
        "spark.connect.grpc.binding.port": str(connect_port),
        "spark.sql.execution.arrow.maxRecordsPerBatch": "150",
    }
    with SparkSession.builder.master(cluster.url).config(map=settings).getOrCreate() as session:
        yield session


def spread(session, posts):
    return session.createDataFrame(posts.to_arrow()).repartition(4)


def gathered(df):
    return pl.DataFrame(df.toArrow()).sort(pl.col("id").cast(int))


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_the_same_columns_and_values_as_on_one_machine(session, model):
    posts = POSTS.with_columns(sentiment=pl.lit("mine"), tags=pl.concat_list("airline"))
    options = {"model": model, "reasons": "airline", "target_column": "airline"}
    labelled = hubbub.spark.label(spread(session, posts), **options)
    assert_frame_equal(gathered(labelled), hubbub.label(posts, **options), check_exact=True)


def test_own_columns_keep_their_spark_types(session):
    df = spread(session, POSTS.head(3)).withColumn("a.b", functions.create_map("id", "airline"))
    labelled = hubbub.spark.label(df, model="fast")
    assert labelled.schema["a.b"].dataType.simpleString() == "map<string,string>"
    assert all(row["a.b"] == {row["id"]: row["airline"]} for row in labelled.collect())


def test_a_late_unreadable_time_is_kept(session):
    times = ["2026-03-01 10:00:00"] * 1499 + ["soon"]
    posts = pl.DataFrame({"id": range(1500), "text": "fine", "created_at": times})
    labelled = hubbub.spark.label(session.createDataFrame(posts.to_arrow()), model="fast")
    assert gathered(labelled)["created_at_input"].drop_nulls().to_list() == ["soon"]


def test_threads_match_the_cores_of_a_task(session):
    df = session.range(1)
    threads = mapped(
        df,
        lambda part: part.with_columns(id=pl.thread_pool_size()),
        pl.DataFrame(df.limit(0).toArrow()),
    )
    assert threads.collect()[0]["id"] == 1


def test_shares_from_sums(session):
    options = {"by": "airline", "every": "1d", "model": "fast", "timezone": "Asia/Seoul"}
    found = hubbub.spark.shares(spread(session, POSTS), **options)
    assert_frame_equal(found, hubbub.shares(POSTS, **options), abs_tol=0.002)


def test_thread_curves_from_sums(session):
    row = pl.int_range(pl.len())
    comments = POSTS.with_columns(
        thread_id=(row % 7 + 1).cast(str),
        created_at=pl.col("created_at").first() + row * timedelta(seconds=20),
    )
    found = hubbub.spark.forecast(spread(session, comments), model="fast")
    assert_frame_equal(found, hubbub.forecast(comments, model="fast"))


def test_the_command_line_through_spark_connect(session, connect_port, tmp_path):
    POSTS.write_parquet(source := tmp_path / "posts.parquet")
    command = [sys.executable, "-m", "hubbub", "label", source, "--model", "fast"]
    command += ["--spark", f"sc://{clusters.LOOPBACK}:{connect_port}"]
    expected = hubbub.label(POSTS, model="fast")
    environment = os.environ | {"no_proxy": clusters.LOOPBACK}

    subprocess.run([*command, "-o", tmp_path / "one.parquet"], check=True, env=environment)
    assert_frame_equal(pl.read_parquet(tmp_path / "one.parquet"), expected)

    in_the_lake = [*command, "--spark-output", tmp_path / "lake", "--kind", "opinion"]
    subprocess.run(in_the_lake, check=True, env=environment)
    written = pl.read_parquet(tmp_path / "lake" / "*.parquet")
    assert sorted(written["id"]) == sorted(expected.filter(kind="opinion")["id"])


def test_a_job_outlives_a_worker(cluster, session, tmp_path):
    """It comes last, since it leaves one worker."""

    def held_up(batches):
        (tmp_path / f"{os.getpid()}.began").touch()
        while not (tmp_path / "killed").exists():
            time.sleep(0.05)
        yield from batches

    labelled = hubbub.spark.label(spread(session, POSTS), model="fast")
    with ThreadPoolExecutor() as pool:
        job = pool.submit(gathered, labelled.mapInArrow(held_up, labelled.schema))
        while len(list(tmp_path.glob("*.began"))) < 2 and not job.done():
            time.sleep(0.05)
        clusters.kill(cluster.workers[0])
        (tmp_path / "killed").touch()
    assert_frame_equal(job.result(), hubbub.label(POSTS, model="fast"))
