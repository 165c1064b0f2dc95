import json
import os
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from plainly.errors import PlainlyError
from plainly.models import DEFAULT_MODEL
from plainly.models.checkpoint import CHECKPOINT_FILES
from plainly.models.language_model import ModelInput, load_language_model
from plainly.models.network import load_network
from tests.helpers import run_failing


@pytest.fixture
def model_directory(tmp_path, monkeypatch):
    """Links to the default model's files, with an empty cache of converted models."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (directory := tmp_path / "my model").mkdir()
    for name in CHECKPOINT_FILES:
        (directory / name).symlink_to(Path(hf_hub_download(DEFAULT_MODEL, name)).resolve())
    yield directory
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


def test_a_mask_is_filled_and_a_users_mask_is_text():
    model = load_language_model(DEFAULT_MODEL)
    before = model.encode_text("The capital of France is")
    tokens = [*before, model.mask_id, *model.encode_text(".")]
    [states] = model.compute_states([ModelInput(tokens, [len(before)])])
    [scores] = model.compute_log_probabilities(states)
    assert model.decode_token(int(scores.argmax())) == " Paris"
    assert np.exp(scores).sum() == pytest.approx(1, abs=1e-3)
    assert not {model.mask_id, model.separator_id} & {*model.encode_text("a <mask> </s>")}


def test_a_directory_gives_the_same_model_without_a_download(model_directory):
    notices = []
    model = load_language_model(str(model_directory), notices.append)
    expected = load_network("plainly.suggestions", "contextual_network").fingerprint
    assert (model.fingerprint, notices) == (expected, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "there is no tokenizer.json"),
        ("config.json", json.dumps({"model_type": "gpt2"}), "of type gpt2"),
        ("model.safetensors", "not a model", "cannot load a masked language model"),
    ],
)
def test_an_unusable_directory_is_named(model_directory, name, content, cause):
    (model_directory / name).unlink()
    if content:
        (model_directory / name).write_text(content)
    with pytest.raises(PlainlyError, match=f"my model: .*{cause}"):
        load_language_model(str(model_directory))


class MissingModelHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("offline", ["0", "1"])
def test_the_first_use_announces_the_download_and_says_what_to_do(tmp_path, offline):
    with HTTPServer(("127.0.0.1", 0), MissingModelHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        environment = os.environ | {
            **dict.fromkeys(["XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"], str(tmp_path)),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_OFFLINE": offline,
        }
        errors = run_failing("suggest", "-", input="Text.", env=environment, cwd=tmp_path)
        server.shutdown()
    assert f"downloading the language model {DEFAULT_MODEL} (500 MB)" in errors
    assert "name it with --model" in errors and "--no-model" in errors


def test_the_lower_layer_resembles_the_last():
    model = load_language_model(DEFAULT_MODEL)
    tokens = model.encode_text("The children went to school in the city.")
    inputs = [ModelInput(tokens, range(len(tokens)))]
    last, lower = (model.compute_states(inputs, flag)[0].clip(-1, 1) for flag in (False, True))
    assert 0.6 < np.corrcoef(last.ravel(), lower.ravel())[0, 1] < 0.95
