"""Suggestions: finding hard phrases in a user's text, and simpler ones that fit the sentence."""

# The default confidence below which nothing is suggested, with a language model and without one.
MIN_CONFIDENCE, MIN_CONFIDENCE_WITHOUT_MODEL = 0.55, 0.85
# The confidence at which a change is applied without confirmation.
SAFE_CONFIDENCE = 0.8
