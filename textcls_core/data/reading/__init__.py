"""The one reader of users' files: `formats.open_table` gives rows, and `columns.choose` says which cells matter."""
