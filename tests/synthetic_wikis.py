"""Made-up wikis whose counts can be worked out by hand."""

from itertools import count

from plainly.demo.dump_writer import SyntheticPage, SyntheticRevision, format_dump
from plainly.storage.manifest import activate_manifest, build_local_manifest

FRAMES = {
    "verb": "The farmers {} grain from local mills near that river.",
    "verb2": "Several northern towns {} clean water during long dry summers.",
    "article": "Its museum keeps {} small painting of ships beside green doors.",
    "when": "Local people hold one village fair {} on some wide field.",
}


def build_topic(page_id, first, *changes):
    """Each change is (comment, slots): it fills those slots of FRAMES with other words."""
    slots, revisions = {}, []
    for number, (comment, change) in zip(count(page_id * 100), [(None, first), *changes]):
        slots |= change
        text = " ".join(FRAMES[slot].format(words) for slot, words in slots.items())
        revisions.append(SyntheticRevision(number, text, comment, f"E{number}"))
    return SyntheticPage(page_id, f"Topic {page_id}", revisions)


def write_wiki(path, pages, host="simple.example"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(format_dump(host, pages), encoding="utf-8")
    return path


SIMPLE = [
    build_topic(
        1,
        {"verb": "purchase", "verb2": "purchase", "article": "a"},
        ("simplify", {"verb": "buy"}),
        ("grammar", {"article": "the"}),
        ("SIMPLER", {"verb2": "buy"}),
    ),
    build_topic(
        2,
        {"verb": "PURCHASE", "when": "annually", "article": "a"},
        ("/* Trade */ simpler words", {"verb": "get", "when": "every year"}),
        (None, {"article": "the"}),
    ),
    build_topic(3, {"verb": "purchase"}, ("/* Simple machines */", {"verb": "sell"})),
    build_topic(
        4,
        {"verb": "purchase", "when": "annually"},
        ("simplified lol", {"verb": "poop"}),
        (None, {"verb": "purchase"}),
    ),
    build_topic(
        5, {"verb": "repurchase", "when": "annually"}, ("simplified", {"when": "every year"})
    ),
]
COMPLEX = [
    build_topic(1, {"verb": "purchase", "when": "annually"}, ("simplify", {"verb": "sell"})),
    build_topic(2, {"verb": "purchase", "article": "a"}, (None, {"article": "the"})),
    build_topic(3, {"verb2": "purchase"}, (None, {"when": "in May"})),
]


def activate_dumps(home, simple, complex=()):
    activate_manifest(home, build_local_manifest(home, simple, complex))
