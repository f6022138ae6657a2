"""Handing freed memory back to the system."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Have all threads use one heap. glibc would give each its own, whose free end it never returns."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """By itself glibc returns only the top of a heap, so the holes in a long-lived process stay resident."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):  # musl has none
        trim(ctypes.c_size_t(0))
