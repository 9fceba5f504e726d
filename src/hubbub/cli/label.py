"""`hubbub label`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hubbub.cli.learning import Outlets, Slang
from hubbub.cli.options import AllPosts, Inputs, Model, Output, Reasons

if TYPE_CHECKING:
    from hubbub.cli.inputs import Job


def label(
    inputs: Inputs,
    output: Output,
    model: Model = None,
    reasons: Reasons = None,
    all_posts: AllPosts = False,
    target: Annotated[
        str | None, Option(metavar="NAME", help="Add the feeling towards this name.")
    ] = None,
    target_column: Annotated[
        str | None, Option(metavar="COL", help="Add the feeling towards the name in this column.")
    ] = None,
    features: Annotated[
        bool, Option("--features", help="Add the nine cues that tell facts from opinions.")
    ] = False,
    outlets: Outlets = None,
    slang: Slang = None,
    spark: Annotated[
        str | None, Option(metavar="URL", help="Label on this Spark master or Connect server.")
    ] = None,
    spark_output: Annotated[
        str | None,
        Option(metavar="URL", help="Let the cluster read INPUT as Parquet and write it here."),
    ] = None,
) -> None:
    """Label posts: language, sentiment, fact or opinion."""
    from hubbub import files, lists
    from hubbub.cli import on_spark, outputs
    from hubbub.cli.console import say
    from hubbub.cli.inputs import Job
    from hubbub.cli.summary import Summary
    from hubbub.models import Labeller
    from hubbub.models.compiling import interpret_first

    interpret_first()
    labeller = Labeller(
        model,
        reasons=reasons,
        all_posts=all_posts,
        target=target,
        target_column=target_column,
        cues=lists.cues_if(features, outlets, slang),
    )
    if spark_output:
        on_spark.label_lake(spark, inputs, output, labeller, destination=spark_output)
        return
    outputs.check(output, inputs, *filter(None, [outlets, slang]))
    job = Job(replace(inputs, keep=[*(inputs.keep or ()), *filter(None, [target_column])]))
    if output.path and files.table_format(output.path) == "xlsx":
        _check_excel_holds(job)
    summary = Summary(own_column=labeller.custom.column if labeller.custom else None)
    labelled = (
        on_spark.batches(spark, job, labeller) if spark else job.batches(labeller, afresh=True)
    )
    batches = map(summary.count, map(job.private, labelled))
    if output.path:
        files.write(batches, output.path, raw_csv=output.raw_csv)
        job.tell()
        say(f"Wrote {summary.describe()} to {output.path}.")
    else:
        for _ in batches:
            pass
        job.tell()
        summary.show()


def _check_excel_holds(job: "Job") -> None:
    """Reading twice costs little beside finding out after an hour of labelling."""
    from hubbub.files import excel

    rows = 0
    for posts in job.batches():
        excel.check_fits(posts, rows_before=rows)
        if job.narrowing.kind is None:  # Or else how many rows remain is not yet known.
            rows += len(posts)
