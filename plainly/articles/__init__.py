"""Restoration of a, an and the. Importing this package loads nothing heavy."""
