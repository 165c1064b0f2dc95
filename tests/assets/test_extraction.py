"""An unusual revision must not fail a shard's checks, or those of any derived table."""

import hashlib
import random
import re

from plainly.demo.histories import build_demo_dump
from plainly.extraction.batches import extract_batches
from plainly.extraction.edits import iter_edits
from plainly.storage.lineage import EXTRACTION_VERSION
from tests.helpers import query_rows
from tests.operations.helpers import run_mine
from tests.synthetic_dumps import build_page, build_revision, write_dump

WORDS = "the a an river town is was large big constructed built of in use utilize many It ##"
MARKS = """[ ] [[ ]] { } {{ }} {| |} | = '' ''' < > <!-- --> <ref> </ref> <ref/> <nowiki> </nowiki>
<nowiki/> <b> </b> <br> &#91; &#123; &lbrack; &amp; &#10; &#0; &#xD800; &nbsp; &shy; &#8232; &#133;
__TOC__ [[a|b]] {{nowrap| {{!}} {{snd}} http://x.example . ! ? , - ’ $ % \\ " 1,000 u.s
İ ΟΣ ß ǅ ﬁ K 𝐀 😀 中文 ١٢ e\u0301 \u200b \u200e \u00ad \ufeff \ufffc"""
UNUSUAL_STRINGS = [*MARKS.split(), "\n", "\n\n", "\n* ", "\n ", "\t", "\u2028", "\x85", "\xa0"]


def build_random_history(id, rng):
    def generate_fragment():
        return rng.choice(UNUSUAL_STRINGS) if rng.random() < 0.3 else rng.choice(vocabulary)

    vocabulary = [f" {word} " for word in WORDS.split()]
    fragments = ["The ", *(generate_fragment() for _ in range(25)), "."]
    revisions = []
    for number in range(6):
        offset = rng.randrange(len(fragments))
        fragments[offset : offset + rng.randrange(3)] = [generate_fragment()] * rng.randint(1, 2)
        comment = "".join(generate_fragment() for _ in range(rng.randrange(4)))
        revisions.append(build_revision(10 * id + number, "".join(fragments), comment=comment))
    return build_page(id, *revisions)


def test_random_markup_and_characters_pass_every_check(tmp_path):
    rng = random.Random(0)
    dump = write_dump(
        tmp_path / "odd.xml", *(build_random_history(id, rng) for id in range(1, 1501))
    )
    run_mine(tmp_path / "home", "--simple", dump)
    assert query_rows(tmp_path / "home", "SELECT count(*) FROM revisions") == [(9000,)]
    assert query_rows(tmp_path / "home", "SELECT count(*) > 500 FROM edit_instances") == [(True,)]


def test_extraction_output_changes_only_with_its_version(tmp_path):
    rng = random.Random(1)
    random_pages = write_dump(
        tmp_path / "odd.xml", *(build_random_history(id, rng) for id in range(1, 400))
    )
    (demo := tmp_path / "demo.xml").write_text(build_demo_dump("simple"), encoding="utf-8")
    digest = hashlib.sha256()
    for batch in extract_batches([random_pages, demo], secret=b"key"):
        digest.update(repr([frame.rows() for frame in batch.frames.values()]).encode())
    assert (EXTRACTION_VERSION, digest.hexdigest()[:16]) == ("extraction-3", "17ab85fd8803c1af"), (
        "Extraction's output changed: increment EXTRACTION_VERSION, and pin the new digest."
    )


def test_a_revision_under_two_pages_counts_once(tmp_path):
    texts = (f"The old river is {word} in spring." for word in ("huge", "big", "wide"))
    revisions = [build_revision(id, text) for id, text in enumerate(texts, 1)]
    dump = write_dump(
        tmp_path / "merged.xml", build_page(1, *revisions[:2]), build_page(2, *revisions)
    )
    run_mine(home := tmp_path / "home", "--simple", dump)
    query = "SELECT page_id, revision_id, source, target FROM edit_instances ORDER BY ALL"
    assert query_rows(home, query) == [(1, 2, "huge", "big"), (2, 3, "big", "wide")]
    assert [edit[:4] for edit in iter_edits(dump)] == query_rows(home, query)
    assert re.search(r">repeated</th>\s*<td[^>]*>−2<", (home / "report.html").read_text())
