"""Fill a template to make one page that needs no other file and no network."""

from functools import cache
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hubbub import phrases
from hubbub.files import atomic
from hubbub.posts import SENTIMENTS
from hubbub.web import charts, wording

_FILTERS = (
    *(phrases.number, phrases.plural, phrases.roughly, phrases.shorten),
    *(wording.date, wording.moment, wording.period_name, wording.span),
    *(wording.interval, wording.percent, wording.name, wording.reason_name),
)


def write_page(template: str, path: Path, **values: Any) -> None:
    """Every value is escaped unless it is `Markup`."""
    page = environment().get_template(template).render(values, version=metadata.version("hubbub"))
    with atomic(path) as draft:
        draft.write_text(page, encoding="utf-8")


@cache
def environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("hubbub.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    environment.globals |= {
        "SENTIMENTS": SENTIMENTS,
        "COLOURS": charts.COLOURS,
        "static": _static,
        "plotly": _plotly,
    }
    return environment


def _static(name: str) -> Markup:
    return Markup(files("hubbub.web").joinpath("static", name).read_text(encoding="utf-8"))


def _plotly() -> Markup:
    from plotly.offline import get_plotlyjs

    return Markup(get_plotlyjs())
