"""Report a score, and each incorrect answer with its violations, as one HTML page."""

from typing import NamedTuple

from puzzleproof.core.errors import InputError
from puzzleproof.core.judgements import Judgement, Score
from puzzleproof.io.html import render_page
from puzzleproof.registry import get_problem

MAX_PICTURES = 500


class _Entry(NamedTuple):
    """The part of a judgement that the page shows."""

    outcome: str
    label: str
    message: str
    violations: list[str]
    svg: str | None


class JudgementPage:
    """A page that lists the answers that are not correct. Correct answers are only counted."""

    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._wrong_count = 0

    def add(self, judgement: Judgement) -> None:
        """Add an entry for `judgement`, unless its answer is correct."""
        if judgement:
            return
        if judgement.outcome == "wrong":
            self._wrong_count += 1
        entry = _Entry(
            outcome=judgement.outcome,
            label=judgement.label,
            message=judgement.message,
            violations=judgement.format_violations(),
            svg=_render_submission(judgement) if self._wrong_count <= MAX_PICTURES else None,
        )
        self._entries.append(entry)

    def render(self, score: Score) -> str:
        """Return the HTML of the page, with `score` at the top."""
        total_score, *score_details = score.format_lines()
        return render_page(
            __package__,
            "judgement_page.html.jinja",
            total_score=total_score,
            score_details=score_details,
            entries=self._entries,
            wrong_count=self._wrong_count,
            picture_limit=MAX_PICTURES,
        )


def _render_submission(judgement: Judgement) -> str | None:
    instance = judgement.instance
    if instance is None:
        return None
    try:
        return get_problem(instance.kind).render_submission_svg(
            instance, judgement.answer, judgement.name
        )
    except InputError:  # The instance is too large to draw.
        return None
