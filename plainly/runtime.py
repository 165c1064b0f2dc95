"""Interpreter settings for plainly's own processes. Importing the library does not apply them."""

import gc


def reduce_gc_frequency() -> None:
    """Raise the GC thresholds: mining and imports allocate millions of objects, and few cycles."""
    gc.set_threshold(100_000, 50)
