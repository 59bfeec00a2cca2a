"""Support for test suites: the pytest plugin, its collector, and Hypothesis strategies."""
