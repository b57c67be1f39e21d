"""The plan stage: prepares the document, and decides where it is cut."""
