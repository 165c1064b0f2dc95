"""Conversion of a RoBERTa or BERT checkpoint from safetensors to CTranslate2, in 8 bits."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors import SafetensorError, safe_open

from plainly.errors import PlainlyError

# The name of each part of the masked-word head: its dense layer, normalization and output bias.
_ROBERTA_HEAD = ("lm_head.dense", "lm_head.layer_norm", "lm_head.bias")
_BERT_HEAD = (
    "cls.predictions.transform.dense",
    "cls.predictions.transform.LayerNorm",
    "cls.predictions.bias",
)
# CTranslate2 returns only the last layer, so a second encoder omits this many.
_UPPER_LAYERS = 2
_SUPPORTED_TYPES = ("roberta", "xlm-roberta", "bert")


def convert_checkpoint(name: str, source: Path, target: Path) -> None:
    """Write the encoder, its head and its tokenizer to `target`, or raise `PlainlyError`."""
    try:
        config = json.loads((source / "config.json").read_bytes())
        if config["model_type"] not in _SUPPORTED_TYPES or config["hidden_act"] != "gelu":
            raise ValueError(f"it is of type {config['model_type']}, not RoBERTa or BERT")
        with safe_open(source / "model.safetensors", "np") as tensors:
            _Converter(config, tensors).save_model(target)
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise PlainlyError(f"{name}: cannot load a masked language model: {cause}") from None


class _Converter:
    def __init__(self, config: dict[str, Any], tensors: Any) -> None:
        self._config, self._tensors = config, tensors
        self._is_bert = config["model_type"] == "bert"
        self._names = {
            name.removeprefix("roberta.")
            .removeprefix("bert.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): name
            for name in tensors.keys()  # noqa: SIM118
        }

    def save_model(self, target: Path) -> None:
        dense, norm, bias = _BERT_HEAD if self._is_bert else _ROBERTA_HEAD
        head = {"output_bias": self._read_tensor(bias)}
        for part, name in (("dense", dense), ("norm", norm)):
            head[f"{part}_weight"], head[f"{part}_bias"] = self._read_layer(name)
        target.mkdir(parents=True)
        np.savez(target / "head.npz", allow_pickle=False, **head)
        embeddings = self._read_tensor("embeddings.word_embeddings.weight")
        np.save(target / "embeddings.npy", embeddings)
        layer_count = self._config["num_hidden_layers"]
        for name, count in (("full", layer_count), ("lower", max(layer_count - _UPPER_LAYERS, 1))):
            spec: Any = specs.TransformerEncoderModelSpec(self._build_encoder(embeddings, count))
            spec.config.layer_norm_epsilon = self._config["layer_norm_eps"]
            spec.register_vocabulary(list(map(str, range(len(embeddings)))))
            spec.validate()
            spec.optimize("int8")
            (target / name).mkdir()
            spec.save(str(target / name))
        fingerprint = hashlib.sha256(head["dense_weight"].tobytes()).hexdigest()[:16]
        (target / "fingerprint").write_text(fingerprint, encoding="ascii")

    def _build_encoder(self, embeddings: np.ndarray, layer_count: int) -> Any:
        encoder: Any = specs.TransformerEncoderSpec(
            layer_count,
            self._config["num_attention_heads"],
            pre_norm=False,
            activation=specs.Activation.GELU,
            layernorm_embedding=True,
        )
        encoder.scale_embeddings = False
        encoder.embeddings[0].weight = embeddings.copy()  # Quantization scales it in place.
        # RoBERTa numbers its positions from 2. All tokens have the first type.
        positions = self._read_tensor("embeddings.position_embeddings.weight")
        token_type = self._read_tensor("embeddings.token_type_embeddings.weight")[0]
        encoder.position_encodings.encodings = positions[0 if self._is_bert else 2 :] + token_type
        self._set_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
        for index, layer in enumerate(encoder.layer):
            prefix, attention, ffn = f"encoder.layer.{index}.", layer.self_attention, layer.ffn
            projections = (f"{prefix}attention.self.{part}" for part in ("query", "key", "value"))
            self._set_linear(attention.linear[0], *projections)
            self._set_linear(attention.linear[1], prefix + "attention.output.dense")
            self._set_norm(attention.layer_norm, prefix + "attention.output.LayerNorm")
            self._set_linear(ffn.linear_0, prefix + "intermediate.dense")
            self._set_linear(ffn.linear_1, prefix + "output.dense")
            self._set_norm(ffn.layer_norm, prefix + "output.LayerNorm")
        return encoder

    def _set_linear(self, spec: Any, *names: str) -> None:
        spec.weight, spec.bias = map(
            np.concatenate, zip(*map(self._read_layer, names), strict=True)
        )

    def _set_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._read_layer(name)

    def _read_layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._read_tensor(f"{name}.weight"), self._read_tensor(f"{name}.bias")

    def _read_tensor(self, name: str) -> np.ndarray:
        return self._tensors.get_tensor(self._names[name]).astype(np.float32, copy=False)
