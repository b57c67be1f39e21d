"""Reads and writes PDF. All use of pypdf's internals is here."""

from pagebinder.pdf.lean_import import import_pypdf_alone

import_pypdf_alone()
