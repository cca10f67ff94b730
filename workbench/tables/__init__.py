"""From a file's bytes to a Table: formats, layout and cells. Knows nothing of ranking."""
