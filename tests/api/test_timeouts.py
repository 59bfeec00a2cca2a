"""`timeout` applies to each answer, and to each slice of a search."""

import pysolvers
import pytest
from samples import UNIQUE

from puzzleproof import judge, list_solutions, load
from puzzleproof.core.deadline import Deadline
from puzzleproof.runner import pool
from puzzleproof.sat.formula import Formula
from puzzleproof.solvers.sat import SatSolver


@pytest.mark.parametrize("jobs", [1, 2])
def test_judging_a_puzzle_times_out(jobs, tmp_path):
    rows = [["."] * 32 for _ in range(32)]
    rows[1][1] = rows[30][30] = "512"
    clues = "\n".join(map(" ".join, rows))
    (path := tmp_path / "a.toml").write_text(
        f'version = 1\nkind = "shikaku"\nclues = """{clues}"""'
    )
    (judgement,) = judge(path, answer=["." * 33] * 33, timeout=0.001, jobs=jobs)
    assert (judgement.outcome, judgement.kind) == ("undecided", "shikaku")


def test_a_worker_can_stop_between_any_two_answers_to_one_puzzle(monkeypatch):
    """The hard timeout therefore applies to judgement answer, not to all of them."""
    chunk_lengths, schedule_chunk = [], pool.schedule_chunk

    def schedule_and_count(worker_pool, run, chunk, timeout):
        chunk_lengths.append(len(chunk))
        return schedule_chunk(worker_pool, run, chunk, timeout)

    monkeypatch.setattr(pool, "schedule_chunk", schedule_and_count)
    (solution,) = list_solutions(next(load(UNIQUE)).puzzle)
    judgements = judge(UNIQUE, [(UNIQUE, solution), (UNIQUE, "x")] * 300, jobs=2)
    assert [judgement.outcome for judgement in judgements] == ["correct", "malformed"] * 300
    assert sum(chunk_lengths) >= 600


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_invalid_puzzle_is_reported_once_for_any_number_of_answers(jobs):
    link = "https://puzz.link/p?heyawake/6/4/9"
    assert [judgement.outcome for judgement in judge(link, [(link, ".")] * 50, jobs=jobs)] == [
        "error"
    ]


def test_a_long_at_most_constraint_reduces_the_conflict_budget(monkeypatch):
    budgets = []
    monkeypatch.setattr(pysolvers, "minicard_cbudget", lambda _, budget: budgets.append(budget))
    for length in (100, 16_384):
        formula = Formula(length)
        formula.at_most.append((range(1, length + 1), length // 2))
        with SatSolver(formula, "minicard", Deadline()) as solver:
            assert solver.solve()
    assert budgets == [10_000, 3]
