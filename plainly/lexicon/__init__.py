"""Uses of a home's lexicon: look-up, export and the report."""
