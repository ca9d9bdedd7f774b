"""Loading from a folder or the Hugging Face hub, with one clear message where that fails."""

from pathlib import Path
from typing import Any

from ..errors import InputError


def from_hub(auto_class: str, name: str | Path, **options: Any) -> Any:
    """`transformers.<auto_class>.from_pretrained`, which never runs code from the model."""
    import transformers
    from safetensors import SafetensorError

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        loader = getattr(transformers, auto_class)
        return loader.from_pretrained(str(name), trust_remote_code=False, **options)
    except (OSError, ValueError, TypeError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"'{name}' is not a model folder or hub name that loads: {cause}"
        ) from error
