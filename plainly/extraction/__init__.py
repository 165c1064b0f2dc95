"""One pass over a shard: from its pages to revisions, sentences, sentence pairs and edits."""
