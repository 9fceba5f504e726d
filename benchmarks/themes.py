"""How well `themes` recovers the airline complaints' reasons, and how fast, beside BERTopic.

Each is timed from the texts to named themes, with its imports and its model's loading.
"""

import time

import polars as pl
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.common import print_table, rows


def hubbub(posts):
    from hubbub.analyses.themes import assign

    themed = assign(posts.with_row_index().with_columns(sentiment="label", kind=pl.lit("opinion")))
    return [themed.sort("index")["theme"].to_list()]


def bertopic(posts):
    """As it comes; then with its outliers placed; then also merged to about as few topics."""
    from bertopic import BERTopic

    texts = posts["text"].to_list()
    model = BERTopic()
    topics, _ = model.fit_transform(texts)
    yield topics
    yield model.reduce_outliers(texts, topics) if -1 in topics else topics
    model.reduce_topics(texts, nr_topics=12)
    yield model.reduce_outliers(texts, model.topics_) if -1 in model.topics_ else model.topics_


def measure(posts):
    runs = {
        hubbub: ["Hubbub"],
        bertopic: ["BERTopic", "BERTopic, outliers placed", "BERTopic, 11 topics, outliers placed"],
    }
    for find, names in runs.items():
        start = time.perf_counter()
        for name, themes in zip(names, find(posts), strict=True):
            took = time.perf_counter() - start
            agreement = adjusted_mutual_info_score(posts["negativereason"], themes)
            yield name, agreement, len(set(themes)), took


def main():
    posts = rows("sentiment/airline", "test").filter(label="negative")
    header = [f"{len(posts):,} airline complaints", "adjusted mutual information", "themes"]
    print_table([*header, "seconds"], measure(posts))
    print("\nThe target is BERTopic's agreement or more, in half its time.")


if __name__ == "__main__":
    main()
