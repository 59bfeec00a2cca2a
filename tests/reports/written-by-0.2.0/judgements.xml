<?xml version="1.0" encoding="utf-8"?>
<testsuites>
<testsuite name="puzzleproof" tests="1" failures="1" errors="0" time="0.000">
<testcase classname="https://puzz.link/p?heyawake/2/1/g01" name="https://puzz.link/p?heyawake/2/1/g01" time="0.000000"><failure type="refuted" message="wrong: the room at r1c1 has clue 0 but 1 shaded cell (and 1 more)">refuted: https://puzz.link/p?heyawake/2/1/g01: wrong: the room at r1c1 has clue 0 but 1 shaded cell (and 1 more)
  note: count: the room at r1c1 has clue 0 but 1 shaded cell
  note: adjacency: shaded cells r1c1 and r1c2 share a side</failure><system-out>count: the room at r1c1 has clue 0 but 1 shaded cell
adjacency: shaded cells r1c1 and r1c2 share a side</system-out></testcase>
</testsuite>
</testsuites>
