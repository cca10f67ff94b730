"""Results as files: CSV, JSON, and documents in Word, HTML, LaTeX and a workbook."""
