"""WeasyPrint, and all use of its internals."""
