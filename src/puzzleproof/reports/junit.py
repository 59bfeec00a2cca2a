"""Report results as JUnit XML."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from puzzleproof.core.results import Result
from puzzleproof.core.text import escape_unprintable
from puzzleproof.io.outputs import OutputKind
from puzzleproof.reports.terminal import format_result_details

_XML_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>'
# An undecided claim is an error and not a skip, since a CI system treats a skip as a pass.
_TAG_BY_STATUS = frozendict(refuted="failure", undecided="error", error="error")


class JUnitReport:
    """A test suite with one test case for each result.

    ElementTree writes control characters unchanged, although XML forbids them, so users' text goes
    through `escape_unprintable` first.
    """

    kind: OutputKind = "JUnit report"

    def __init__(self) -> None:
        self._cases: list[Element] = []
        self._tag_counts: Counter[str] = Counter()
        self._total_seconds = 0.0
        self._name_counts: Counter[tuple[str, str]] = Counter()

    def add(self, result: Result) -> None:
        """Add a test case for `result`."""
        path, seconds = escape_unprintable(result.source.path), result.seconds or 0
        name = self._reserve_unique_name(path, escape_unprintable(result.name))
        case = Element("testcase", classname=path, name=name, time=f"{seconds:.6f}")
        if result.source.line:
            case.attrib.update(file=path, line=str(result.source.line))
        if tag := _TAG_BY_STATUS.get(result.status):
            message = escape_unprintable(result.message)
            outcome = SubElement(case, tag, type=result.status, message=message)
            outcome.text = format_result_details(result)
            self._tag_counts[tag] += 1
        if result.notes:
            SubElement(case, "system-out").text = "\n".join(map(escape_unprintable, result.notes))
        case.tail = "\n"
        self._cases.append(case)
        self._total_seconds += seconds

    def render(self) -> str:
        """Return the XML document."""
        root = Element("testsuites")
        suite = SubElement(
            root,
            "testsuite",
            name="puzzleproof",
            tests=str(len(self._cases)),
            failures=str(self._tag_counts["failure"]),
            errors=str(self._tag_counts["error"]),
            time=f"{self._total_seconds:.3f}",
        )
        suite.extend(self._cases)
        # io/outputs.py recognises an earlier report by its first three lines, without indentation.
        root.text = suite.text = suite.tail = "\n"
        return f"{_XML_DECLARATION}\n{tostring(root, encoding='unicode')}\n"

    def _reserve_unique_name(self, path: str, name: str) -> str:
        """Return `name`, with a numeric suffix if another test case of `path` already has it.

        GitLab shows only one of the test cases that share a name, which could hide a failure.
        """
        while use_count := self._name_counts[path, name]:
            self._name_counts[path, name] += 1
            name = f"{name} ({use_count + 1})"
        self._name_counts[path, name] = 1
        return name
