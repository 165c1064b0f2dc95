"""Made-up text in which each noun always takes the same article, or none."""

import random

SUBJECTS = ["the mayor", "the council", "the army", "a stranger", "an engineer", "Maria"]
VERBS = ["saw", "wanted", "found", "described", "needed"]
OBJECTS = ["the sun", "the old harbor", "the truth", "a sandwich", "an umbrella", "a new bicycle"]
OBJECTS += ["water", "some bread", "music"]
ENDINGS = ["", "", " in the morning", " for an hour", " at noon"]


def generate_text(sentences=400, seed=0):
    choose = random.Random(seed).choice
    lines = [
        f"{choose(SUBJECTS)} {choose(VERBS)} {choose(OBJECTS)}{choose(ENDINGS)}."
        for _ in range(sentences)
    ]
    return "".join(f"{line[0].upper()}{line[1:]}\n" for line in lines)
