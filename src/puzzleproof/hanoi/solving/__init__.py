"""The provers of a Hanoi game's optimum."""
