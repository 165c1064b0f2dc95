"""`plainly articles correct --write` on real errors and on edited prose, and its speed.

    python -m benchmarks.corrections

The scorer is tools/score_articles.py, beside the reference data's directory.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from plainly import ArticleCorrector

from .inputs import PLAINLY, get_reference_directory
from .measure import measure_command
from .prose import read_held_out_documents
from .pytorch_peer import compare_with_pytorch

PEER_CHARACTERS = 30_000


def report_errors(reference: Path, temp_directory: Path) -> None:
    scorer = [sys.executable, reference.parents[2] / "tools/score_articles.py", reference]
    (path := temp_directory / "text.txt").write_bytes(subprocess.check_output(scorer))
    word_count = len(path.read_bytes().split())
    command = [*PLAINLY, "articles", "correct", path, "--write"]
    run = measure_command(command, cwd=temp_directory, stderr=subprocess.DEVNULL)
    score = subprocess.check_output([*scorer, path], text=True).strip()
    speed = f"{word_count / run.wall_seconds:,.0f} words/s, {run.peak_mb:.0f} MB"
    print(f"{reference.name}: {score}; {speed}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as temp_directory:
        for name in ("bea-dev.m2", "mlqe_pe_dev.jsonl"):
            reference = get_reference_directory().resolve() / "corrections" / name
            report_errors(reference, Path(temp_directory))
    corrector, documents = ArticleCorrector(None), read_held_out_documents()
    for domain, texts in documents.items():
        change_count = sum(c.safe for text in texts for c in corrector.find_corrections(text))
        word_count = sum(len(text.split()) for text in texts)
        print(f"{domain}: {change_count} changes to {word_count:,} words", flush=True)
    text = "\n\n".join(documents["news"])[:PEER_CHARACTERS]
    compare_with_pytorch(lambda: corrector.find_corrections(text))


if __name__ == "__main__":
    main()
