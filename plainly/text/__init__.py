"""English text: documents, tokens, sentences, tags, word forms and rewriting."""
