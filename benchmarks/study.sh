#!/bin/sh
# Compare encodings in at most four minutes. Usage: study.sh PUZZLEPROOF DIRECTORY [INPUT...]
# Each INPUT, a file or directory of puzzles, becomes a column instead of the default columns.
set -e
python=$(dirname "$(command -v "$1")")/python
shift
PYTHONPATH=$(dirname "$0")/..${PYTHONPATH:+:$PYTHONPATH} exec "$python" -m benchmarks.study "$@"
