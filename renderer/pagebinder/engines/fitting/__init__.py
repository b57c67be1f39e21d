"""`page.overflow`, decided once for all engines. An adapter measures its layout and makes the changes."""
