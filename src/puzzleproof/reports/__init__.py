"""Results as terminal text, HTML, JUnit XML and GitHub annotations."""
