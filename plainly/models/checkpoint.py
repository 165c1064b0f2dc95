"""Retrieval of a checkpoint, and its one-time conversion into the user's cache directory."""

import hashlib
import os
import shutil
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from plainly.errors import NoticeLogger, PlainlyError

from . import DEFAULT_MODEL, MODEL_VARIABLE

CHECKPOINT_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# Increment this whenever the converted files change.
_CONVERSION_VERSION = 1


def prepare_model(name: str, log_notice: NoticeLogger) -> Path:
    """Return the directory of the converted model. Only the first call for `name` is slow.

    Args:
        name: A model's name on the Hugging Face Hub, or a directory with `CHECKPOINT_FILES`.
        log_notice: Receives a message before any download.

    Raises:
        PlainlyError: The model cannot be found, downloaded or converted.
    """
    source, identity = Path(name).expanduser(), name
    if source.is_dir():
        if missing := [file for file in CHECKPOINT_FILES if not (source / file).is_file()]:
            raise PlainlyError(f"{name}: cannot load a model: there is no {', '.join(missing)}")
        statuses = ((source / file).stat() for file in CHECKPOINT_FILES)
        identity = f"{source.resolve()} {[(s.st_size, s.st_mtime_ns) for s in statuses]}"
    digest = hashlib.sha256(os.fsencode(f"{_CONVERSION_VERSION} {identity}")).hexdigest()[:16]
    target = user_cache_path("plainly") / "models" / digest
    if not target.is_dir():
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                from .conversion import convert_checkpoint

                source = source if source.is_dir() else _download_checkpoint(name, log_notice)
                shutil.rmtree(staging := target.with_suffix(".partial"), ignore_errors=True)
                convert_checkpoint(name, source, staging)
                staging.rename(target)
    return target


def _download_checkpoint(name: str, log_notice: NoticeLogger) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in CHECKPOINT_FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        size = " (500 MB)" if name == DEFAULT_MODEL else ""
        log_notice(
            f"downloading the language model {name}{size} from the Hugging Face Hub into "
            f"{constants.HF_HUB_CACHE}. This happens once, and none of your text is sent."
        )
        return [Path(hf_hub_download(name, file)) for file in CHECKPOINT_FILES][-1].parent
    except Exception as error:  # The Hub's client raises errors of several HTTP libraries.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise PlainlyError(
            f"{name} is not a directory, and could not be downloaded ({cause}). Connect to the "
            f"internet, or copy the model's {', '.join(CHECKPOINT_FILES)} into a directory and "
            f"name it with --model or {MODEL_VARIABLE}. `plainly suggest --no-model` needs neither."
        ) from None
