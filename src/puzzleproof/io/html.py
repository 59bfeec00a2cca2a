"""Render self-contained HTML pages from Jinja2 templates that extend `page.html.jinja`."""

from functools import cache, partial
from importlib.resources import files

lazy from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from puzzleproof.core.text import escape_unprintable


def render_page(package: str, template_name: str, /, **context: object) -> str:
    """Render the template `template_name` of `package` with the variables in `context`.

    Every string is escaped, including its control characters, unless the template marks it `safe`.
    A template inlines a style sheet or script of `package` with `read_asset(name) | safe`.
    """
    return _get_environment(package).get_template(template_name).render(context)


@cache
def _get_environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, ""), PackageLoader(__package__, "")]),
        autoescape=True,
        finalize=_escape_control_characters,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["read_asset"] = partial(_read_asset, package)
    return environment


def _read_asset(package: str, name: str) -> str:
    return (files(package) / name).read_text(encoding="utf-8")


def _escape_control_characters(value: object) -> object:
    """Apply `escape_unprintable` to `value` if it is a string that is not marked as markup."""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return escape_unprintable(value)
    return value
