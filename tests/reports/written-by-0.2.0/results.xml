<?xml version="1.0" encoding="utf-8"?>
<testsuites>
<testsuite name="puzzleproof" tests="1" failures="0" errors="0" time="0.012">
<testcase classname="https://puzz.link/p?heyawake/2/1/g01" name="https://puzz.link/p?heyawake/2/1/g01" time="0.011932"></testcase>
</testsuite>
</testsuites>
