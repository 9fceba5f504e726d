"""Keep personal details out of what gets passed around."""

import hashlib
import os
import re
import secrets
from collections.abc import Callable
from functools import cache

import polars as pl

from hubbub.posts import LABEL_COLUMNS

KEY_VARIABLE = "HUBBUB_PSEUDONYM_KEY"

_GAP = r"[ \u00a0\u202f.\-–/]"
_YEAR = r"(?:19|20)\d\d"
_DETAIL = re.compile(
    rf"""
      (?P<email> (?<![\w.+%'-]) [\w.+%'-]+ (?:@|%40|\ ?[\[(]at[\])]\ ?)
        [\w-]+ (?:\.[\w-]+)* \.[^\W\d_]{{2,}} )
    | (?P<kept>  # Runs of digits that are no one's secret: dates, years, and sums of money.
        (?<![\d.\-/]) (?: {_YEAR} [-/.] \d\d? [-/.] \d\d? | \d\d? [-/.] \d\d? [-/.] {_YEAR}
                        | (?:{_YEAR} [ \-–/]+){{1,2}} {_YEAR} (?!\ \d) ) (?![-/.]?\d)
        | [$£€¥₩₹] \ ? \d [\d.,]* )
    | (?P<iban> \b [A-Z]{{2}} \d\d \ ? [A-Z\d]{{4}} (?:\ ?\d){{7,}} [A-Z\d]* (?:{_GAP}\d+)* )
    | (?P<cue> \b (?:account|acct|a/c|card|sort\ code|routing|ssn|ending|last\ (?:4|four)|tel|phone)
        (?: [\s.:\#]+ (?:number|num|no|is|in|with|ending|digits|are) \b )* [\s.:\#]* )
      [A-Z]{{0,4}} [*xX•]* (?=(?:\d{_GAP}?){{4}}) \d (?:{_GAP}?\d)*
    | (?P<digits> [+(]{{0,2}} \d (?: (?:{_GAP}|\)\ ?|\ ?\(|\ -\ )? \d )* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MAY_HOLD_DETAIL = r"(?i)\d\W{0,3}\d\W{0,3}\d\W{0,3}\d|\S@|%40|[\[(]at[\])]"
_LINK = r"(?i)(?:\b(?:https?|at)://|\bwww\.|\b[a-z\d-]+(?:\.[a-z]{2,})+/)[^\s<>\"]+"
_HANDLE = re.compile(r"(?<![\w@])(?:@|/?\bu/)(\w(?:[\w.-]*\w)?(?:@\w[\w.-]*\w)?)", re.ASCII)

_PERSON = "author|user|handle|nickname|customer|reviewer|commenter|sender|influencer|작성자|닉네임"
_OF_A_PERSON = (
    "screen|profile|recipient|owner|from|account|agent|member|first|last|full|display"
    "|source attributes"
)
# Of a column's name, in lower case with a space between words.
_NAMES_A_PERSON = re.compile(
    rf"(.* )?({_PERSON}|{_OF_A_PERSON})s?( .*)?? ?(name|id|id str|url|image|avatar|number)"
    rf"|(.* )?({_PERSON})s?"
    r"|name|from|surname|(.* )?(e ?mail|phone|mobile|tel|iban|ip|address)( (number|no|address))?"
    r"|card (number|no)"
)
_DESCRIBES_A_PERSON = re.compile(
    rf"(.* )?(bio|coords?|coordinates|latitude|longitude|mentions)"
    rf"|(.* )?({_PERSON}|profile|page|tweet) (.* )?(description|location)"
)


def mask(text: pl.Expr) -> pl.Expr:
    """Replace e-mail addresses with [email], and card, account and phone numbers with [number]."""
    return text.map_batches(_masked, pl.String, is_elementwise=True)


def mask_text(text: str) -> str:
    return str(_masked(pl.Series([text])).item())


def pseudonymise(posts: pl.DataFrame) -> pl.DataFrame:
    """Mask every text, remove links, and give authors and handles pseudonyms, in all columns.

    One person has one pseudonym throughout a run, and across runs with the same key in the
    environment. Biographies, places and nested columns are emptied.
    """
    return posts.with_columns(_private(column, posts).alias(column.name) for column in posts)


def _private(column: pl.Series, posts: pl.DataFrame) -> pl.Series:
    name = " ".join(re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])", column.name.split("(")[0]))
    name = name.lower().removesuffix(" input")

    def is_copy_of(role: str) -> bool:
        return role in posts.columns and column.count() > 0 and column.equals(posts[role])

    if column.name in LABEL_COLUMNS or column.dtype.is_temporal() or column.dtype == pl.Boolean:
        return column
    if is_copy_of("text"):
        return _scrubbed(column)
    if column.dtype.is_nested() or _DESCRIBES_A_PERSON.fullmatch(name) or is_copy_of("author_bio"):
        return column.clear(len(column))
    if is_copy_of("author") or _NAMES_A_PERSON.fullmatch(name):
        return _rewritten(column.cast(pl.String), r"\S", _pseudonym)
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    column = column.cast(pl.String)
    if name.endswith((" id", " id str")) or name == "id" or is_copy_of("id"):
        # Ids still join posts to their parents, unless they spell out an account.
        return _rewritten(column, "[/@]", lambda link: f"post_{_digest(link)}")
    is_time = re.search(r"\b(date|time|timestamp|created|utc)\b", name)
    if is_time and column.str.contains(r"^[\d.]*$").all():
        return column
    return _scrubbed(column.set(column.str.contains(r'^\[?\{\s*["\']'), None))  # Nested, as JSON.


def _scrubbed(texts: pl.Series) -> pl.Series:
    texts = _masked(texts.str.replace_all(_LINK, "[link]"))
    return _rewritten(
        texts, "@|u/", lambda text: _HANDLE.sub(lambda h: f"@{_pseudonym(h[1])}", text)
    )


def _masked(texts: pl.Series) -> pl.Series:
    return _rewritten(texts.cast(pl.String), _MAY_HOLD_DETAIL, lambda t: _DETAIL.sub(_cover, t))


def _cover(found: re.Match[str]) -> str:
    if found["email"]:
        return "[email]"
    if found["cue"]:
        return f"{found['cue']}[number]"
    is_secret = sum(map(str.isdigit, found[0])) >= 9 or re.search(
        r"^\d{7}|^\d{3,4}-\d{4}$", found[0]
    )
    return "[number]" if is_secret and not found["kept"] else found[0]


def _rewritten(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Python's regular expressions can look behind, so Polars only finds the texts that need it."""
    distinct = texts.filter(texts.str.contains(pattern)).unique()
    return texts.replace(distinct, pl.Series([rewrite(text) for text in distinct], dtype=pl.String))


def _pseudonym(person: str) -> str:
    return f"user_{_digest(person.strip().removeprefix('@').casefold())}"


def _digest(text: str) -> str:
    return hashlib.blake2b(
        text.encode(), key=_key(os.environ.get(KEY_VARIABLE)), digest_size=6
    ).hexdigest()


@cache
def _key(chosen: str | None) -> bytes:
    """Without a secret key, anyone could test a list of handles against the pseudonyms."""
    return hashlib.sha256(chosen.encode()).digest() if chosen else secrets.token_bytes(32)
