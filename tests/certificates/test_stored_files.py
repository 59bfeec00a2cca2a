"""Files that an earlier release wrote. They pin the numbering of auxiliary variables."""

from samples import DATA

from puzzleproof import check, load, verify

CERTIFICATES, INSTANCES = DATA / "genre-certificates-v1", DATA / "genre-instances-v1.toml"
PUZZLE_COUNT = 19


def test_a_stored_certificate_of_each_genre_and_of_a_variant_checks():
    results = list(check(CERTIFICATES))
    assert [(result.status, result.verdict) for result in results] == [
        ("proved", "unique")
    ] * PUZZLE_COUNT
    assert len({result.kind for result in results}) == 18


def test_the_stored_instances_load_completely_and_match_their_certificates():
    instances = list(load(INSTANCES))
    *_, variant, partly_known, cyclic, unreachable = instances
    puzzle = variant.puzzle
    assert (puzzle.added, puzzle.dropped) == (("no-shaded-square",), ("connectivity",))
    assert (puzzle.given.count("?"), len(partly_known.known)) == (23, 4)
    assert (cyclic.game.rule, cyclic.method, unreachable.unreachable) == (
        "AC,BA,CB",
        "potential",
        True,
    )
    assert [result.status for result in verify(INSTANCES)] == ["proved"] * (PUZZLE_COUNT + 3)
    matched = check(CERTIFICATES, against=instances[:PUZZLE_COUNT])
    assert [result.status for result in matched] == ["proved"] * PUZZLE_COUNT
