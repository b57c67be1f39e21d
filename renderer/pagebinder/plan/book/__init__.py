"""Plans a PDF of several documents, and the headers and footers that are documents themselves."""
