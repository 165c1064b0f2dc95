from tests.helpers import query_rows


def test_the_simple_wikis_last_versions_are_counted(demo_home):
    counts = dict(query_rows(demo_home, "FROM word_counts"))
    sentences = query_rows(
        demo_home,
        "SELECT DISTINCT lower(sentence) FROM topic_sentences"
        " WHERE role = 'simple' AND final_position IS NOT NULL",
    )
    assert counts["of the"] == sum(text.count(" of the ") for (text,) in sentences) > 10
    assert "utilize" not in counts
