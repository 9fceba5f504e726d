"""The accurate model on a standalone cluster of two one-core workers, beside one machine.

Both read Parquet and write it, once warm. Run as `python -m benchmarks.spark`.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from pyspark.sql import SparkSession

import hubbub
import hubbub.spark
from benchmarks.common import print_table, rows, seconds
from tests.spark import cluster

POSTS, CORES = 40_000, 2


def main() -> None:
    os.environ |= cluster.ENVIRONMENT
    posts = rows("unlabelled/pool_sentiment140").select("text").head(POSTS)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for at, part in enumerate(posts.iter_slices(POSTS // CORES)):
            part.write_parquet(folder / f"posts-{at}.parquet")
        source = str(folder / "posts-*.parquet")

        def alone(size: int) -> None:
            hubbub.label(pl.read_parquet(source).head(size)).write_parquet(folder / "out.parquet")

        alone(100)
        one_machine = POSTS / seconds(lambda: alone(POSTS)) / pl.thread_pool_size()
        with (
            cluster.standalone(folder) as started,
            SparkSession.builder.master(started.url)
            .config(map=cluster.SETTINGS)
            .getOrCreate() as session,
        ):

            def spread(fraction: float) -> None:
                labelled = hubbub.spark.label(session.read.parquet(source).sample(fraction))
                labelled.write.parquet(str(folder / "out"), mode="overwrite")

            spread(0.05)
            on_spark = POSTS / seconds(lambda: spread(1.0)) / CORES
    header = ["posts/s a core, one machine", "on Spark", "ratio (0.8)"]
    print_table(header, [(one_machine, on_spark, on_spark / one_machine)])


if __name__ == "__main__":
    main()
