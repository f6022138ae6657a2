"""Snowball's English stemmer: in C where PyStemmer has wheels, and elsewhere in Python, which is slower."""

import threading

try:
    import Stemmer
except ImportError:
    from importlib.metadata import version

    import snowballstemmer

    VERSION = f"snowballstemmer {version('snowballstemmer')}"
    _stemmer = snowballstemmer.stemmer("english")
else:
    VERSION = Stemmer.version()
    _stemmer = Stemmer.Stemmer("english", 0)

_one_at_a_time = threading.Lock()


def stem(word: str) -> str:
    with _one_at_a_time:
        return str(_stemmer.stemWord(word))
