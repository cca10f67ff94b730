"""The dashboard: widgets edit a Study, and pages show the views of its result."""
