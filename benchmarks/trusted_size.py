"""Count the modules and lines of code that `check` imports for a certificate of each problem."""

import ast
import subprocess
import sys
from pathlib import Path

CERTIFICATES = Path(__file__).parents[1] / "proofs"
CASES = {
    "A Roomshade puzzle": ("small-01-*.cert", "pencil"),
    "A Hanoi game": ("hanoi-*.cert", "hanoi"),
    "A path count": ("paths-*.cert", "paths"),
}
_LIST_FILES = """
import sys
from puzzleproof.cli.main import run
status = run(sys.argv[1:])
for name, module in list(sys.modules.items()):
    if name.startswith("puzzleproof.") and not module.__file__.endswith("__init__.py"):
        print(module.__file__, file=sys.stderr)
sys.exit(status)
"""


def count_code_lines(path: Path) -> int:
    """Return the number of lines that are not blank, comments or docstrings."""
    text = path.read_text(encoding="utf-8")
    docstring_lines = {
        line_number
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for line_number in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    return sum(
        line_number not in docstring_lines and line.strip()[:1] not in ("", "#")
        for line_number, line in enumerate(text.splitlines(), 1)
    )


def main() -> None:
    """Print the rows of the table in docs/trust.md."""
    for title, (pattern, package) in CASES.items():
        command = [sys.executable, "-c", _LIST_FILES, "check", *CERTIFICATES.glob(pattern)]
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        line_counts = {path: count_code_lines(path) for path in map(Path, listing.splitlines())}
        problem_count = sum(count for path, count in line_counts.items() if package in path.parts)
        total_count = sum(line_counts.values())
        print(f"| {title} | {len(line_counts)} | {total_count:,} | {problem_count:,} |")


if __name__ == "__main__":
    main()
