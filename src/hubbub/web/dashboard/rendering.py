"""The dashboard's templates, which may use the report's parts and wording."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader

from hubbub.web import page


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    loaders = [PackageLoader("hubbub.web.dashboard"), PackageLoader("hubbub.web")]
    return page.environment().overlay(loader=ChoiceLoader(loaders), auto_reload=False)
