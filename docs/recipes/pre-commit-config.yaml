# Save as .pre-commit-config.yaml. It runs the puzzleproof that is on your PATH.
repos:
  - repo: local
    hooks:
      - id: puzzleproof
        name: prove the puzzles
        entry: puzzleproof verify
        language: system
        files: (?i)^puzzles/.*\.(toml|txt|url|tsv|csv|jsonl?|ndjson|pzprv3|pzpr|penpa)$
        require_serial: true
