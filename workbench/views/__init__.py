"""Results as findings, tables and charts, which the terminal, the dashboard and the exports all show."""
