"""What the API takes and gives."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MOST_POSTS, LONGEST_TEXT = 10_000, 100_000

Sentiment = Literal["negative", "neutral", "positive"]
Kind = Literal["fact", "opinion"]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Name = Annotated[str, Field(min_length=1, max_length=2_000)]
Count = Annotated[int, Field(ge=-(2**53), le=2**53)]


def _in_utc(time: datetime) -> datetime:
    if not 1900 < time.year < 3000:
        raise ValueError("the year must be from 1901 to 2999")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Time = Annotated[datetime, AfterValidator(_in_utc)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Texts(Strict):
    texts: list[Text] = Field(max_length=MOST_POSTS)
    model: Literal["fast", "accurate"] = "accurate"
    reasons: Literal["airline"] | None = None


class Labels(BaseModel):
    lang: str | None
    sentiment: Sentiment | None
    p_negative: float | None
    p_neutral: float | None
    p_positive: float | None
    kind: Kind | None
    p_opinion: float | None
    reason: str | None = None
    skipped: str | None


class NewPost(Strict):
    """One with the `id` of an earlier post of the same source replaces it."""

    text: Text
    id: Name | None = None
    created_at: Time | None = None
    author: Name | None = None
    author_bio: Text | None = None
    author_followers: Count | None = None
    thread_id: Name | None = None
    thread_title: Text | None = None
    thread_created_at: Time | None = None
    parent_id: Name | None = None
    is_repost: bool | None = None
    likes: Count | None = None
    reposts: Count | None = None
    url: Name | None = None


class NewPosts(Strict):
    posts: list[NewPost] = Field([], max_length=MOST_POSTS)
    deleted: list[Name] = Field([], max_length=MOST_POSTS, description="Ids of posts to remove.")
    source: str = Field("api", pattern=r"^[\w .-]{1,60}$")


class Changes(BaseModel):
    added: int
    edited: int
    deleted: int


class Correction(Strict):
    """A label that is left out stays as it is, and null clears it."""

    sentiment: Sentiment | None = None
    kind: Kind | None = None
    sampled: bool = Field(False, description="Whether the post came from /api/sample.")


class Post(Labels):
    number: int
    id: str | None
    text: str | None
    created_at: datetime
    author: str | None
    thread_id: str | None
    parent_id: str | None
    likes: int | None
    reposts: int | None
    url: str | None
    source: str
    model: str
    topics: list[str]
    corrected: Sentiment | None
    corrected_kind: Kind | None
    checked: Sentiment | None


class Posts(BaseModel):
    posts: list[Post]
    after: str | None = Field(description="Pass it back for the next page, until it is null.")


class Share(BaseModel):
    period: datetime | None = None
    group: str | None = None
    sentiment: Sentiment
    share: float | None
    low: float | None
    high: float | None
    posts: int
    count: int


class Reason(BaseModel):
    reason: str
    posts: int
    share: float


class Theme(BaseModel):
    theme: str
    posts: int
    share: float
    examples: list[str]
    numbers: str = Field(description="The filter that selects the theme's posts.")


class Preference(BaseModel):
    topic: str
    preferred: int
    passed_over: int
    share: float | None
    low: float | None
    high: float | None
    numbers: str = Field(description="The filter that selects the posts that prefer it.")


class Thread(BaseModel):
    thread_id: str
    title: str
    status: Literal["turning", "turned", "negative", "positive"]
    comments: int
    positive: float
    negative: float
    begun: datetime
    latest: datetime
    crossings: list[datetime]
    expected: float | None
    p_overtake: float | None


class Forecast(BaseModel):
    thread_id: str
    sentiment: Sentiment
    period: int
    value: float | None
    low: float | None
    high: float | None
    observed: bool


class Incident(BaseModel):
    headline: str
    thread_title: str | None
    theme: str | None
    start: datetime
    end: datetime
    filters: dict[str, str]
    undelivered: int


class Source(BaseModel):
    source: str
    state: str
    detail: str
    seen: datetime


class Gap(BaseModel):
    source: str
    start: datetime
    stop: datetime | None
    cause: str


class Status(BaseModel):
    posts: int
    waiting: int = Field(description="Posts that have quick labels and wait for better ones.")
    models: dict[str, int]
    sources: list[Source]
    gaps: list[Gap]
