import platform
import subprocess
import sys

import pytest

# In a process of its own, whose heap has no other holes.
_SCRIPT = """
import psutil
from wherewasi.system.heap import give_back_free_memory

blocks = [b"x" * 50_000 for _ in range(1000)]
kept = blocks[::-50]
del blocks
before = psutil.Process().memory_info().rss
give_back_free_memory()
print(before - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc needs to be asked")
def test_the_holes_between_live_blocks_are_given_back():
    assert int(subprocess.check_output([sys.executable, "-c", _SCRIPT])) > 40_000_000
