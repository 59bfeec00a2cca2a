"""Certificate evidence, LRAT replay, and a premise checker for each constraint type."""
