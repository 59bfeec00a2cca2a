from pathlib import Path

import pytest
from samples import AMBIGUOUS, UNIQUE, UNSOLVABLE

POST = f"""---
title: Two solutions, or none?
---
See [my notes](https://blog.example/?p=12) and https://puzz.link/rules.html?heyawake.

Try {UNIQUE}. Or [the draft]({AMBIGUOUS}), or [{UNIQUE}]({UNIQUE}) again.
# {UNSOLVABLE}
"""


def list_source_verdicts(outcome):
    return [(record["source"], record["verdict"]) for record in outcome.records]


def test_markdown_puzzles_are_reported_at_their_lines(cli):
    Path("a.md").write_text(POST)
    outcome = cli("verify", "a.md", "--json")
    assert list_source_verdicts(outcome) == [
        ("a.md:6", "unique"),
        ("a.md:6", "multiple"),
        ("a.md:7", "none"),
    ]
    assert (outcome.status, outcome.records[1]["name"]) == (1, "the draft")


def test_relative_puzzle_link_is_read(cli):
    Path("a.html").write_text(f'<a href="{AMBIGUOUS.removeprefix("https://puzz.link")}">Why?</a>')
    assert list_source_verdicts(cli("verify", "a.html", "--json")) == [("a.html:1", "multiple")]


def test_html_entities_and_iframes_are_read(cli):
    link = UNIQUE.replace("?", "?type=player&amp;").replace("/6", "&#x2F;6")
    Path("a.HTML").write_text(f"<p>Hi\n<a href='{link}'>a</a>\n<iframe src={AMBIGUOUS}></iframe>")
    outcome = cli("verify", "a.HTML", "--json")
    assert list_source_verdicts(outcome) == [("a.HTML:2", "unique"), ("a.HTML:3", "multiple")]


@pytest.mark.parametrize(("claim", "status"), [("multiple", 0), ("none", 1)])
def test_claim_in_a_markdown_table_is_checked(cli, claim, status):
    Path("a.md").write_text(f"Prose.\n\n| url | expect |\n|--|--|\n| {AMBIGUOUS} | {claim} |\nEnd.")
    outcome = cli("verify", "a.md", "--json")
    assert (outcome.status, list_source_verdicts(outcome)) == (status, [("a.md:5", "multiple")])


def test_truncated_link_or_run_without_puzzles_is_an_input_error(cli):
    Path("cut.md").write_text(f"{UNIQUE} https://puzz.link/p?heyawake/6")
    Path("prose.md").write_text("Only words.")
    assert cli("verify", "cut.md").status == cli("verify", "prose.md").status == 2
    assert cli("verify", "prose.md", UNIQUE).status == 0


def test_pages_in_a_directory_are_read_only_with_the_pages_option(cli):
    Path("a.md").write_text(POST)
    Path("b.url").write_text(UNIQUE)
    assert (cli("verify", ".").status, cli("verify", ".", "--pages").status) == (0, 1)


def test_only_option_excludes_and_counts_other_kinds(cli):
    other_links = "https://puzz.link/p?akari/2/2/j https://puzz.link/p?nosuch/2/2/j"
    Path("a.md").write_text(f"{UNIQUE} {other_links}")
    assert cli("verify", "a.md").status == 2
    outcome = cli("verify", "a.md", "--only=heyawake")
    assert (outcome.status, "2 left out: 1 akari and 1 nosuch" in outcome.out) == (0, True)
    assert cli("verify", "a.md", "--only=akari,hanoi").status == 1
    assert cli("verify", "a.md", "--only=masyu").status == 2
    assert cli("verify", "a.md", "--only=heyawak").status == 2


HEADER = "<tr><th>Name<th>URL<th>Expect\n"


@pytest.mark.parametrize(("claim", "status"), [("multiple", 0), ("unique", 1), ("none", 1)])
@pytest.mark.parametrize(
    ("file_name", "template"),
    [
        ("a.md", "Legend: easy | hard\n| Name | URL | Expect |\n|--|--|--|\n| a | {} | {} |"),
        ("a.md", "| url | expect |\n|--|--|\n| [play][1] | {1} |\n\n[1]: {0}"),
        ("a.html", f"<table>{HEADER}<tr><td>a<td><a href='{{0}}'>{{0}}</a><td>{{1}}</table>"),
        ("a.md", "> URL | **Expect**\n> --- | ---\n> [Play]({}) | `{}`"),
        ("a.md", "| Name | Score |\n|--|--|\n| URL | Expect |\n| {} | {} |"),
        ("a.md", f"<table>{HEADER}<tr><td>a<td>{{}}<td>{{}}</table>"),
        ("a.html", f"<TABLE>{HEADER}<tr><td>a<td><a href='{{}}'>Play</a><td><b>{{}}</b></TABLE>"),
        ("a.html", f"<table>{HEADER}<tr><td colspan=3>Hard<tr><td>a<td>{{}}<td>{{}}</table>"),
        ("a.html", f"<table><tr><td><table>{HEADER}<tr><td>a<td>{{}}<td>{{}}</table></table>"),
    ],
)
def test_a_claim_in_a_table_of_a_page_is_checked(cli, file_name, template, claim, status):
    Path(file_name).write_text(template.format(AMBIGUOUS, claim))
    outcome = cli("verify", file_name, "--json")
    assert (outcome.status, [record["verdict"] for record in outcome.records]) == (
        status,
        ["multiple"],
    )


@pytest.mark.parametrize(
    "text",
    [
        f"| Puzzle | Expect |\n|--|--|\n| {UNIQUE} | none |",
        f"| Puzzle | Status |\n|--|--|\n| {UNIQUE} | multiple |",
        f"| URL | Status |\n|--|--|\n| {UNIQUE} | 2 solutions |",
        f"| url | expect |\n|--|--|\n\n| {UNIQUE} | none |",
        f"<table><tr><th>URL<td>{UNIQUE}<tr><th>Expect<td>none</table>",
        f"<table>{HEADER}<tr><td rowspan=2>a<td>{UNIQUE}<td>none</table>",
    ],
)
def test_a_claim_that_cannot_be_matched_to_a_column_is_refused(cli, text):
    Path("a.md").write_text(text)
    assert cli("verify", "a.md").status == 2


def test_a_table_without_claims_is_read_like_prose(cli):
    row = f'<tr><td>Sunday<td><a href="{UNIQUE}">Play</a><td>None'
    Path("a.html").write_text(f"<table><tr><th>Day<th>Puzzle<th>Notes{row}</table>")
    assert cli("verify", "a.html").status == 0
    Path("b.html").write_text(f"<table><tr><th>Name<th>Link<th>{row}<tr><td>b<td>soon</table>")
    assert cli("verify", "b.html").status == 0
