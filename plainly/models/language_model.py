"""A masked language model on the CPU: tokens, hidden states and masked-word scores."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from scipy.special import log_softmax, ndtr
from tokenizers import Tokenizer

from plainly.errors import NoticeLogger, PlainlyError

from .checkpoint import prepare_model

MAX_TOKENS = 510
_BATCH_TOKENS = 500
_SPECIAL_TOKENS = (("<s>", "</s>", "<mask>"), ("[CLS]", "[SEP]", "[MASK]"))


class ModelInput(NamedTuple):
    """Up to `MAX_TOKENS` token IDs, and the positions among them whose states are needed."""

    tokens: Sequence[int]
    positions: Sequence[int]


class LanguageModel:
    """A converted model. Use `load_language_model`.

    Attributes:
        fingerprint: Identifies the weights, wherever they were loaded from.
        embeddings: Each token's input embedding, which is also its output weights.
        encode_word: A cached `encode_text`, for short texts that recur.
    """

    def __init__(self, directory: Path) -> None:
        self._thread_count = os.process_cpu_count() or 1
        self._directory, self._get_encoder = directory, cache(self._load_encoder)
        self._tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # A user's "<mask>" is text.
        self._tokenizer.no_truncation()
        self._head = dict(np.load(directory / "head.npz"))
        self.embeddings: np.ndarray = np.load(directory / "embeddings.npy", mmap_mode="r")
        self.fingerprint = (directory / "fingerprint").read_text(encoding="ascii")
        get_id = self._tokenizer.token_to_id
        names = next(names for names in _SPECIAL_TOKENS if get_id(names[-1]) is not None)
        self._start_id, self.separator_id, self.mask_id = (get_id(name) or 0 for name in names)
        self.encode_word = lru_cache(100_000)(self.encode_text)

    def encode_text(self, text: str) -> list[int]:
        """Return the token IDs of `text`. A word inside a sentence needs its leading space."""
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def decode_token(self, token_id: int) -> str:
        """Return a token's text, with its leading space if it has one."""
        return self._tokenizer.decode([token_id])

    def compute_states(
        self, inputs: Sequence[ModelInput], lower_layer: bool = False
    ) -> list[np.ndarray]:
        """Return the states at each input's positions, using every core.

        They are the last layer's, or with `lower_layer` those of two layers below it, which hold
        more grammar. The positions -1 and len(tokens) are the start and end markers.
        """
        if not inputs:
            return []
        encoder = self._get_encoder("lower" if lower_layer else "full")

        def encode_batch(indexes: list[int]) -> dict[int, np.ndarray]:
            batch = [[self._start_id, *inputs[i].tokens, self.separator_id] for i in indexes]
            states = np.asarray(encoder.forward_batch(batch).last_hidden_state)
            rows = zip(indexes, states, strict=True)
            return {i: row[np.array(inputs[i].positions, int) + 1] for i, row in rows}

        results: dict[int, np.ndarray] = {}
        with ThreadPoolExecutor(self._thread_count) as pool:
            for result in pool.map(encode_batch, _iter_batches(inputs)):
                results |= result
        return [results[index] for index in range(len(inputs))]

    def _load_encoder(self, name: str) -> ctranslate2.Encoder:
        with _report_damage(self._directory):
            path = str(self._directory / name)
            return ctranslate2.Encoder(path, inter_threads=self._thread_count, intra_threads=1)

    def compute_logits(self, states: np.ndarray, tokens: Sequence[int] | None = None) -> np.ndarray:
        """Return the masked-word scores of `tokens`, or of all tokens, for each row of `states`."""
        head, selection = self._head, slice(None) if tokens is None else list(tokens)
        hidden = states @ head["dense_weight"].T + head["dense_bias"]
        hidden *= ndtr(hidden)  # GELU
        hidden -= hidden.mean(axis=1, keepdims=True)
        hidden = (
            hidden / hidden.std(axis=1, keepdims=True) * head["norm_weight"] + head["norm_bias"]
        )
        return hidden @ self.embeddings[selection].T + head["output_bias"][selection]

    def compute_log_probabilities(self, states: np.ndarray) -> np.ndarray:
        """Return the log-probability of every token, for each row of `states`."""
        return log_softmax(self.compute_logits(states), axis=1)


def _iter_batches(inputs: Sequence[ModelInput]) -> Iterator[list[int]]:
    """Group indexes by exact length. Padding would make a result depend on its batch."""
    batch: list[int] = []
    for index in sorted(range(len(inputs)), key=lambda index: -len(inputs[index].tokens)):
        length = len(inputs[index].tokens)
        if batch and (
            length != len(inputs[batch[0]].tokens) or len(batch) * length > _BATCH_TOKENS
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def load_language_model(name: str, log_notice: NoticeLogger | None = None) -> LanguageModel:
    """Load a model once for each process. The arguments and errors are those of `prepare_model`."""
    return _open_model(prepare_model(name, log_notice or (lambda _: None)))


@cache
def _open_model(directory: Path) -> LanguageModel:
    with _report_damage(directory):
        return LanguageModel(directory)


@contextmanager
def _report_damage(directory: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The tokenizer and the encoder raise only generic errors.
        cause = f"the converted model is damaged ({error})"
        raise PlainlyError(f"{directory}: {cause}. Delete this directory, and run again.") from None
