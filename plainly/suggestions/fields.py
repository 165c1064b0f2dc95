"""Detection of the specialist field of a text, whose terms of art must then stay."""

import re
from collections import Counter

# A text is in a field if it has this many distinct cue words, at this share of its words.
_MIN_DISTINCT_CUES, _MIN_CUE_SHARE = 2, 0.012
_CUES = {
    "computing": "algorithm argument array boolean byte compiler database debug directory "
    "expression file function input integer interface module object operator output parameter "
    "pointer runtime script server string syntax thread tuple url user variable",
    "law": "clause copyright covenant defendant hereby herein hereof hereunder indemnify "
    "jurisdiction lessee lessor liability licence license licensee licensor plaintiff pursuant "
    "shall statute subsection tenant thereof warranty whereas",
    "medicine": "antibiotic chronic ci clinical diagnosis disease dose drug infection mg "
    "participant patient placebo randomised randomized rct surgery symptom syndrome trial",
}
_FIELD_OF_CUE = {cue: field for field, cues in _CUES.items() for cue in cues.split()}
_SAMPLE_LENGTH = 500_000


def detect_fields(prose: str) -> frozenset[str]:
    """Return the fields, as `grades.tsv` names them, to which the start of `prose` belongs."""
    words = Counter(re.findall("[a-z]+", prose[:_SAMPLE_LENGTH].lower()))
    counts: dict[str, list[int]] = {field: [] for field in _CUES}
    for cue, field in _FIELD_OF_CUE.items():
        if count := words[cue] + words[f"{cue}s"]:
            counts[field].append(count)
    return frozenset(
        field
        for field, found in counts.items()
        if len(found) >= _MIN_DISTINCT_CUES and sum(found) >= _MIN_CUE_SHARE * words.total()
    )
