"""Check that an optional dependency is installed."""

from importlib.util import find_spec

from puzzleproof.core.errors import InputError


def require_extra(package: str, extra: str) -> None:
    """Raise an `InputError` that names the `extra` to install, unless `package` is installed."""
    if find_spec(package) is None:
        raise InputError(
            f"this needs {package}; install the extra puzzleproof[{extra}], "
            f'in a checkout with: pip install ".[{extra}]"'
        )
