"""Joins rendered windows into one numbered PDF."""

from pagebinder.engines.lean_import import import_pypdf_alone

import_pypdf_alone()
