"""The Study: its sections, its file, and which settings name a column, an object or a method."""
