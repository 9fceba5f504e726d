"""The tables that listening tools and scrapers export.

Each names only what the general search for columns would miss or get wrong.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from hubbub.files import names
from hubbub.files.expressions import paragraphs, unescaped

# Gives the first of some columns that is filled, however the table spells their names.
Columns = Callable[..., pl.Expr]


@dataclass(frozen=True)
class Export:
    """A table is this export's if it has all the columns in `signs`."""

    name: str
    signs: Sequence[str]
    columns: Callable[[Columns], Mapping[str, pl.Expr]]
    day_first: bool | None = None
    looks_right: Callable[[pl.DataFrame], bool] = lambda table: True

    def recognises(self, table: pl.DataFrame) -> bool:
        present = set(map(names.plain, table.columns))
        return present.issuperset(map(names.plain, self.signs)) and self.looks_right(table)

    def columns_for(self, table: pl.DataFrame) -> dict[str, pl.Expr]:
        spelling = {names.plain(name): name for name in reversed(table.columns)}

        def first(*wanted: str) -> pl.Expr:
            found = (spelling[name] for name in map(names.plain, wanted) if name in spelling)
            cells = (pl.col(name).cast(pl.String).replace("", None) for name in found)
            return pl.coalesce(*cells, pl.lit(None, pl.String))

        return {role: how for role, how in self.columns(first).items() if how.meta.root_names()}


EXPORTS = (
    Export(
        "twarc-csv",
        signs=("text", "conversation_id", "author.username"),
        columns=lambda first: {
            "text": unescaped(first("note_tweet.text", "text")).str.replace_all(r"\\n", "\n"),
            "author_bio": first("author.description").str.replace_all(r"\\n", "\n"),
            "author_followers": first("author.public_metrics.followers_count"),
            "parent_id": first("referenced_tweets.replied_to.id"),
            "is_repost": first("referenced_tweets.retweeted.id").is_not_null(),
            "likes": first("public_metrics.like_count"),
            "reposts": first("public_metrics.retweet_count"),
        },
    ),
    Export(
        "CrowdTangle",
        signs=("Post Created", "URL", "Total Interactions"),
        columns=lambda first: {
            "id": first("URL"),
            # Facebook's Description is that of a shared link, and Instagram's is the caption.
            "text": first("Message")
            if first("Message").meta.root_names()
            else first("Description"),
            "author": first("User Name", "Page Name", "Group Name", "Account"),
            "author_bio": first("Page Description"),
        },
    ),
    Export(
        "Meltwater",
        signs=("Hit Sentence", "URL"),
        columns=lambda first: {
            "id": first("Tweet Id", "Document ID", "URL")
            .str.strip_chars('"')
            .replace("", None)
            .fill_null(first("URL")),
            "text": first("Hit Sentence", "Opening Text", "Headline", "Title"),
            "author": first("Twitter Screen Name", "Author Handle", "Influencer", "Author Name"),
        },
    ),
    Export(
        "Brandwatch",
        signs=("Query Id", "Query Name", "Date"),
        columns=lambda first: {
            "id": first("Url", "Resource Id"),
            "text": first("Full Text", "Snippet", "Title"),
            "parent_id": first("Twitter Reply to", "X Reply to"),
            "is_repost": first("Twitter Retweet of", "X Repost of").is_not_null()
            | first("Thread Entry Type").eq_missing("share"),
        },
    ),
    Export(
        "Talkwalker",
        signs=("url", "published", "content", "content_snippet"),
        day_first=True,
        columns=lambda first: {
            "id": first("url"),
            "text": first("content", "content_snippet", "title"),
            "author": first("extra_author_attributes.short_name", "extra_author_attributes.name"),
            "author_bio": first("extra_author_attributes.description"),
            "author_followers": first("source_extended_attributes.twitter_followers"),
            "parent_id": first("parent_url"),
            "is_repost": first("tags_internal").str.contains("isRepost").fill_null(False),
            "likes": first(
                "article_extended_attributes.twitter_likes",
                "article_extended_attributes.facebook_likes",
            ),
            "reposts": first("article_extended_attributes.twitter_retweets"),
        },
    ),
    Export(
        "CFPB complaints",
        signs=("Date received", "Consumer complaint narrative", "Complaint ID"),
        day_first=False,
        columns=lambda first: {
            "text": first("Consumer complaint narrative").replace("None", None),
        },
    ),
    Export(
        "comments timed in seconds since their post",
        signs=("Datetime", "Topic", "Post", "Comment"),
        looks_right=lambda table: any(
            names.plain(column.name) == "datetime"
            and column.cast(pl.String).str.contains(r"^-?\d{1,4}(\.\d+)?$").any()
            for column in table
            if not column.dtype.is_nested()
        ),
        columns=lambda first: {
            "text": first("Comment"),
            "created_at": pl.when(False).then(first("Datetime")),  # They are no dates.
        },
    ),
    Export(
        "Reddit submissions",
        signs=("title", "selftext"),
        columns=lambda first: {
            "text": unescaped(
                first("body").fill_null(paragraphs(first("title"), first("selftext")))
            ),
            "likes": first("score"),
        },
    ),
    Export(
        "Sentiment140",
        signs=[f"column_{number}" for number in range(1, 7)],
        looks_right=lambda table: (
            table.width == 6
            and table.to_series(2)
            .cast(pl.String)
            .str.contains(r"^\w{3} \w{3} \d\d .* \d{4}$")
            .all()
        ),
        columns=lambda first: {
            "id": first("column_2"),
            "created_at": first("column_3"),
            "author": first("column_5"),
            "text": unescaped(first("column_6")),
        },
    ),
)


def recognise(table: pl.DataFrame) -> Export | None:
    return next((export for export in EXPORTS if export.recognises(table)), None)
