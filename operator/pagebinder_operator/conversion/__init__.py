"""The reconcile of a PdfConversion: gather, decide, act, write the status once, clean up."""
