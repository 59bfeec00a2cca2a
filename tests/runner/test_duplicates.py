from contextlib import closing

from puzzleproof.runner import duplicates


def test_a_duplicate_is_detected_in_memory_and_on_disk(monkeypatch):
    monkeypatch.setattr(duplicates, "_MAX_IN_MEMORY", 2)
    with closing(duplicates.DuplicateDetector()) as detector:
        first_labels = [
            detector.record_fingerprint(fingerprint.encode(), str(line))
            for line, fingerprint in enumerate("abcdacbe")
        ]
    assert first_labels == [None, None, None, None, "0", "2", "1", None]
