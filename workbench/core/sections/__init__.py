"""The sections of a Study, one topic a file."""
