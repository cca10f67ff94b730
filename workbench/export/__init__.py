"""Results as files: CSV, JSON, a workbook, an HTML report, and charts as pictures."""
