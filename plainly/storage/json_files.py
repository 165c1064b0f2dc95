"""The home's JSON files, as validated dataclasses. Field names are the stored keys."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plainly.errors import PlainlyError
from plainly.files import write_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@cache
def get_adapter(model: type) -> TypeAdapter[Any]:
    """Return pydantic's validator and serializer for `model`."""
    # Deferred, because the command line imports the settings' defaults at start-up.
    from pydantic import TypeAdapter

    return TypeAdapter(model)


def read_json[T](path: Path, model: type[T]) -> T:
    """Return the file's content, or the defaults if there is no file, or raise `PlainlyError`."""
    from pydantic import ValidationError

    if not path.exists():
        return model()
    try:
        return get_adapter(model).validate_python(json.loads(path.read_bytes()), extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        location = ".".join(map(str, first["loc"]))
        raise PlainlyError(": ".join(filter(None, [str(path), location, first["msg"]]))) from None
    except (PlainlyError, ValueError) as error:
        raise PlainlyError(f"{path}: {error}") from None


def write_json(path: Path, value: object) -> None:
    """Replace `path` atomically with the dataclass `value`."""
    write_text(path, get_adapter(type(value)).dump_json(value, indent=2).decode() + "\n")
