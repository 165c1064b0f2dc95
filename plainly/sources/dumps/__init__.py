"""Discovery and reading of dump files: containers, then pages, then revisions."""

import warnings

# mwxml imports mwtypes, which has an invalid escape sequence in a docstring.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=".*mwtypes")
