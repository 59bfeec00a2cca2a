"""Find why a draft is ambiguous or unsolvable, and which edits make it unique."""
