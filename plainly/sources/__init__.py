"""Input: reading MediaWiki dumps, and downloading them."""
