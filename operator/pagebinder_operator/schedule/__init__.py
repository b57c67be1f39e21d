"""The reconcile of a PdfSchedule."""
