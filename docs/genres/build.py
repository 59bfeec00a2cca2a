"""Write genres.md and its images to the directory in argv[1]. `make docs` runs this."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from puzzleproof import BLANK_CLUE, Genre, PuzzleInstance, convert, load
from puzzleproof.pencil.registry import (
    get_builtin_rules,
    is_builtin,
    list_addable_rules,
    load_all_genres,
)

INSTANCES = Path(__file__).parents[2] / "instances"

INTRODUCTION = """# Genres

This page shows each built-in genre of pencil puzzle, with its rules, an example beside its
solution, and that example as you would type it. `make docs` generates the page from the rules
themselves. You can also [add or drop a rule](variants.md), or
[write a genre of your own](plugins.md).

`puzzleproof genres` prints the same rules. It also runs each command and output format on a small
board and lists those that work, including `fixes` and `generate` for a genre that supports them.
With `--json`, it prints one object for each genre.

```console
$ puzzleproof genres kurodoko
kurodoko: Kurodoko
  rules    clear-clues: A cell with a clue is left unmarked.
...
```
"""


def load_example(genre: Genre) -> PuzzleInstance:
    """Return the first bundled instance of `genre`."""
    paths = INSTANCES / "genres" / f"{genre.name}.toml", INSTANCES / genre.name / "small"
    return next(load(next(filter(Path.exists, paths))))


def format_code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def format_section(genre: Genre) -> str:
    name, title = genre.name, genre.title
    facts = [f"Links: {format_code_list(genre.link_names)}."]
    for flag, rule in genre.flags.items():
        effect = f"adds `{rule.name}`" if rule else "changes only the look"
        facts.append(f"The flag `{flag}` {effect}.")
    if genre.clues:
        facts.append(f"A clue is {genre.clues.description}.")
        if (blank_symbol := genre.clues.format_clue(BLANK_CLUE)) != "?":
            facts.append(f"A clue with no number may also be typed `{blank_symbol}`.")
    facts.append(f"Limits: {genre.max_side:,} cells a side and {genre.max_cells:,} in all.")
    toml_text = convert(replace(load_example(genre), name="", answer=None), "toml")
    return "\n\n".join(
        [
            f"## {title}",
            f"![{title}](genres/{name}.svg) ![Its solution](genres/{name}-solved.svg)",
            "\n".join(f"- {rule.sentence} (`{rule.name}`)" for rule in genre.rules),
            "\n".join(facts),
            f"```toml\n{toml_text}```\n",
        ]
    )


def format_rule_table(builtin_genres: list[Genre]) -> str:
    rows = ["## Rules that a variant can add", "", "| Rule | Meaning | For |", "|---|---|---|"]
    for name, rule in sorted(get_builtin_rules().items()):
        if genre_titles := [
            genre.title for genre in builtin_genres if rule in list_addable_rules(genre)
        ]:
            rows.append(f"| `{name}` | {rule.sentence} | {', '.join(genre_titles)} |")
    return "\n".join(rows) + "\n"


def build_files() -> dict[str, str]:
    """Return the text of each file, by its path in the output directory."""
    builtin_genres = list(filter(is_builtin, load_all_genres()))
    contents = " ·\n".join(
        f"[{genre.title}](#{format_anchor(genre.title)})" for genre in builtin_genres
    )
    page = [
        INTRODUCTION,
        contents + "\n",
        *map(format_section, builtin_genres),
        format_rule_table(builtin_genres),
    ]
    text_by_path = {"genres.md": "\n".join(page)}
    for genre in builtin_genres:
        text_by_path[f"genres/{genre.name}.svg"] = convert(load_example(genre), "svg")
        text_by_path[f"genres/{genre.name}-solved.svg"] = convert(
            load_example(genre), "svg", solved=True
        )
    return text_by_path


def format_anchor(title: str) -> str:
    return title.lower().replace(" ", "-")


if __name__ == "__main__":
    for path, text in build_files().items():
        Path(sys.argv[1], path).write_text(text, encoding="utf-8", newline="\n")
