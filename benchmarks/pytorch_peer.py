"""The language model's inputs of one task, replayed through plainly's runtime and PyTorch's."""

import time
from collections.abc import Callable
from importlib.util import find_spec
from itertools import batched
from unittest.mock import patch

from plainly.models import DEFAULT_MODEL
from plainly.models.language_model import LanguageModel

PYTORCH_BATCH_SIZE = 16


def compare_with_pytorch(run_task: Callable[[], object]) -> None:
    """Print the encoder's wall time in `run_task`, and that of PyTorch in fp32 on its inputs."""
    if not find_spec("torch"):
        print("The comparison with PyTorch is skipped: it needs the `bench` extra.")
        return
    import torch
    from transformers import AutoModel, AutoTokenizer

    compute_states = LanguageModel.compute_states
    with patch.object(
        LanguageModel, "compute_states", autospec=True, side_effect=compute_states
    ) as recorder:
        run_task()
    started = time.perf_counter()
    for call in recorder.call_args_list:
        compute_states(*call.args, **call.kwargs)
    own_seconds = time.perf_counter() - started

    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_MODEL)
    model = AutoModel.from_pretrained(DEFAULT_MODEL, add_pooling_layer=False).eval()
    inputs = [
        [tokenizer.bos_token_id, *item.tokens, tokenizer.eos_token_id]
        for call in recorder.call_args_list
        for item in call.args[1]
    ]
    started = time.perf_counter()
    with torch.inference_mode():
        for batch in batched(sorted(inputs, key=len), PYTORCH_BATCH_SIZE, strict=False):
            model(**tokenizer.pad({"input_ids": list(batch)}, return_tensors="pt"))
    seconds = time.perf_counter() - started
    print(
        f"{sum(map(len, inputs)):,} tokens: {own_seconds:.1f} s, against {seconds:.1f} s in "
        f"PyTorch, which is {seconds / own_seconds:.1f} times as long"
    )
