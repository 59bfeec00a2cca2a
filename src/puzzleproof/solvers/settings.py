"""The settings for proving a claim."""

from dataclasses import dataclass

from puzzleproof.core.deadline import DEFAULT_TIMEOUT, check_timeout
from puzzleproof.core.errors import InputError
from puzzleproof.core.instances import check_choice
from puzzleproof.sat.options import DEFAULT_ENCODING, Encoding
from puzzleproof.solvers.engines import ENGINES, Engine


@dataclass(frozen=True)
class Settings:
    """The engine, the timeout in seconds for one instance, and the encoding."""

    engine: Engine = "cnf"
    timeout: float = DEFAULT_TIMEOUT
    encoding: Encoding = DEFAULT_ENCODING

    def __post_init__(self) -> None:
        check_choice("engine", self.engine, ENGINES)
        check_timeout(self.timeout)
        if not self.encoding.is_builtin:
            raise InputError(
                f"encoding is '{self.encoding}', "
                "but an external solver or a custom encoder is for experiments only"
            )
