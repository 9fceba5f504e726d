"""The dashboard's templates, which may use the report's parts and wording."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader

from hubbub.web import page
from hubbub.web.wording import plural

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def roughly(seconds: float) -> str:
    unit, length = next((unit for unit in _UNITS if seconds >= 1.5 * unit[1]), _UNITS[-1])
    return plural(max(seconds / length, 1), unit)


@cache
def _environment() -> Environment:
    loaders = [PackageLoader("hubbub.web.dashboard"), PackageLoader("hubbub.web")]
    environment = page.environment().overlay(loader=ChoiceLoader(loaders), auto_reload=False)
    environment.filters = environment.filters | {"roughly": roughly}
    return environment
