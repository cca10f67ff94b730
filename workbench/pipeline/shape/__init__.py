"""From the table as it was read to one row an object."""
