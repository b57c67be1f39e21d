"""WeasyPrint and Chromium behind one interface. Nothing outside this folder tells them apart by name."""
