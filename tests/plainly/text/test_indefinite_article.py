import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainly.text.indefinite_article import choose_indefinite_article

PHRASES = """an hour, an honest man, an heir, a house, a university, a one-off, an onerous task,
a European, a ewe, an umbrella, an uninformed voter, a uniform, a unanimous vote, an unknown,
an unidentified man, a user, an upset, a year, an yttrium bar, an x-ray, a xylophone, a U-turn,
an FBI agent, a NATO base, a TLS link, a UX study, an MRI, a NASA probe, an NAACP lawyer,
a URL,
a UNESCO site, an HTML page, an html page, an mRNA vaccine, an M.A., a U.S. citizen, an SEC rule,
a RAM chip, an LED, a HUGE deal, an UGLY one, an HOUR, a Mr. Smith, an R&D budget, an F-16,
an 18-year-old, a 110 m race, an 82nd, an $8 fee, an 11th, an 11,000-strong crowd,
a 1,800-mile trip,
an 1800s house, a 180, an 18.5% rise, a 0.8% rise, an 800, a 1, an €11 ticket, a $1100 bill,
an "honest" man, a (useful) tip, an [old] map, an *easy* one, an “8”, an élan,
an ndarray, an rsync job, an HEVC file, an uninstaller, a unimodular form, an Æsop fable, an α"""


@pytest.mark.parametrize("phrase", PHRASES.replace(",\n", ", ").split(", "))
def test_the_article_follows_pronunciation(phrase):
    article, following = phrase.split(" ", 1)
    assert choose_indefinite_article(following) == article


@given(st.text())
def test_quotes_and_brackets_change_nothing(text):
    assert choose_indefinite_article(f'"({text[:20]}') == choose_indefinite_article(text[:20])


def test_most_listed_exceptions_are_known(reference_data):
    # The other reference list derives from the same dictionary, so it would test nothing.
    name = "a_an_retext.tsv"
    lines = (reference_data / "gold" / name).read_text(encoding="utf-8").splitlines()[1:]
    right = [
        article in ("either", choose_indefinite_article(word.rstrip("*")))
        for word, article in map(str.split, lines)
    ]
    assert sum(right) > 0.9 * len(right)
