"""Compare an experiment's runs with each other, and score the solver configurations."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from puzzleproof.core.results import (
    EXIT_BAD_INPUT,
    EXIT_INTERNAL_ERROR,
    EXIT_PROVED,
    EXIT_UNDECIDED,
)
from puzzleproof.experiments.runs import Run


@dataclass(frozen=True)
class Score:
    """The score of one configuration.

    `par2` is the mean CPU time, in which each unsolved run counts as twice its timeout.
    """

    encoding: str
    runs: int
    solved: int
    par2: float


@dataclass(frozen=True)
class Summary:
    """The scores of an experiment, best first, and everything that went wrong in it.

    `unconfirmed` names the instances that only one of several configurations solved.
    `unchecked` names those solved only with user code, whose UNSAT could be false.
    `lost` names the runs whose workers died. They have no measurements, and are not scored.
    """

    scores: tuple[Score, ...]
    disagreements: tuple[str, ...]
    errors: tuple[str, ...]
    unconfirmed: tuple[str, ...]
    lost: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()

    @property
    def exit_status(self) -> int:
        """The exit status of the `experiment` command."""
        if self.disagreements:
            return EXIT_INTERNAL_ERROR
        if self.errors or not (self.scores or self.lost):
            return EXIT_BAD_INPUT
        if self.lost or self.unchecked:
            return EXIT_UNDECIDED
        return EXIT_PROVED if any(score.solved for score in self.scores) else EXIT_UNDECIDED


def get_penalised_seconds(run: Run) -> float:
    """Return the time that `run` contributes to the PAR-2 score."""
    return run.cpu_seconds if run.status == "solved" else 2 * run.timeout


def mark_wrong_runs(finished_runs: Iterable[Run]) -> list[Run]:
    """Return `finished_runs`, with the status `wrong` where user code contradicts a built-in run.

    Such a run is scored as unsolved.
    """
    runs = list(finished_runs)
    reference_by_id = {run.id: run for run in runs if run.status == "solved" and run.is_builtin}
    for index, run in enumerate(runs):
        reference = reference_by_id.get(run.id, run)
        if run.status == "solved" and not run.is_builtin and run.answer != reference.answer:
            message = f"it says {run.answer}, but {reference.encoding} says {reference.answer}"
            runs[index] = run._replace(status="wrong", message=message)
    return runs


def summarise(finished: Iterable[Run]) -> Summary:
    """Score the `finished` runs, and report their disagreements and errors."""
    runs_by_encoding: dict[str, list[Run]] = defaultdict(list)
    solved_runs_by_id: dict[str, list[Run]] = defaultdict(list)
    messages_by_status: dict[str, list[str]] = defaultdict(list)
    for run in mark_wrong_runs(finished):
        if run.status != "lost":
            runs_by_encoding[run.encoding].append(run)
        if run.status == "solved":
            solved_runs_by_id[run.id].append(run)
        messages_by_status[run.status].append(f"{run.instance}: {run.encoding}: {run.message}")
    unconfirmed, unchecked = [], []
    for solved_runs in solved_runs_by_id.values():
        instance_name = solved_runs[0].instance
        encoding_by_answer = {run.answer: run.encoding for run in solved_runs}
        if len(encoding_by_answer) > 1:
            answers = "; ".join(
                f"{encoding} says {answer}" for answer, encoding in encoding_by_answer.items()
            )
            messages_by_status["wrong"].append(f"{instance_name}: {answers}")
        if not any(run.is_builtin for run in solved_runs):
            unchecked.append(instance_name)
        elif len({run.encoding for run in solved_runs}) == 1 and len(runs_by_encoding) > 1:
            unconfirmed.append(instance_name)
    scores = [_compute_score(encoding, runs) for encoding, runs in runs_by_encoding.items()]
    return Summary(
        scores=tuple(sorted(scores, key=lambda score: score.par2)),
        disagreements=tuple(messages_by_status["wrong"]),
        errors=tuple(messages_by_status["error"]),
        unconfirmed=tuple(unconfirmed),
        lost=tuple(messages_by_status["lost"]),
        unchecked=tuple(unchecked),
    )


def _compute_score(encoding: str, runs: list[Run]) -> Score:
    solved_count = sum(run.status == "solved" for run in runs)
    return Score(encoding, len(runs), solved_count, fmean(map(get_penalised_seconds, runs)))
