"""Handing freed memory back to the system."""

import ctypes
import sys


def give_back_free_memory() -> None:
    """By itself glibc returns only the top of a heap, so the holes in a long-lived process stay resident."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):  # musl has none
        trim(ctypes.c_size_t(0))
