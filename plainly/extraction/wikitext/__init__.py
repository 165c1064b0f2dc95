"""Conversion of wikitext to sentences: inline markup, then nested markup, then lines."""
