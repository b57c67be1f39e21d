"""PdfConversion and PdfSchedule as the API server holds them. No I/O."""
