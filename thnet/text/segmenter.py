"""Cutting normalised text into words."""

from __future__ import annotations

import marshal
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from functools import cache
from importlib.util import find_spec
from io import StringIO

from thnet.cache import cached
from thnet.messages import THNetError

with warnings.catch_warnings(action="ignore"):  # jieba's source has old-style escapes and imports.
    import jieba

Cut = Callable[[str], Iterable[str]]

_ADDED_FREQUENCY = 5000  # jieba's own suggestion keeps 花呗 whole alone, but not in 开花呗.


class Segmenter:
    """jieba, characters, pkuseg or hanlp. The first keeps each of `words` whole."""

    def __init__(self, name: str = "jieba", words: Iterable[str] = ()) -> None:
        if name not in _BUILDERS:
            raise THNetError("Unknown segmenter {name}. Choose from: {known}.", name=name, known=", ".join(_BUILDERS))
        self.name = name
        self.words = tuple(dict.fromkeys(words))
        self._cut = _BUILDERS[name](self.words)

    def cut(self, text: str) -> list[str]:
        """The words of `text`, which join up to it but for spaces."""
        return [word for chunk in text.split() for word in self._cut(chunk)]


def available_segmenters() -> list[str]:
    """The segmenters that can run here: their package is installed and their model loads."""
    names = []
    for name in _BUILDERS:
        try:
            names.append(Segmenter(name).name)
        except THNetError:
            continue
    return names


@cache
def _jieba_frequencies() -> tuple[dict[str, int], int]:
    # jieba's own cache sits in the shared temporary folder and takes three times as long to read.
    def build() -> bytes:
        return marshal.dumps(jieba.Tokenizer.gen_pfdict(jieba.Tokenizer().get_dict_file()), 2)

    return marshal.loads(cached(f"jieba-{jieba.__version__}", build))


def _jieba(words: tuple[str, ...]) -> Cut:
    tokenizer = jieba.Tokenizer()
    frequencies, tokenizer.total = _jieba_frequencies()
    tokenizer.FREQ = frequencies.copy()  # Added words must not reach other segmenters.
    tokenizer.initialized = True
    for word in words:
        tokenizer.add_word(word, max(tokenizer.suggest_freq(word), _ADDED_FREQUENCY))
    return tokenizer.cut


def _characters(words: tuple[str, ...]) -> Cut:
    return re.compile(r"[a-z]+|[0-9]+|.").findall


@cache
def _load_extra(name: str, package: str, load: Callable[[], Cut]) -> Cut:
    if find_spec(package) is None:
        raise THNetError("The segmenter {name} is not installed. Install THNet with the extra {name}.", name=name)
    try:
        with redirect_stdout(StringIO()):
            return load()
    except Exception as error:  # Each package has its own errors for a model that it cannot fetch.
        raise THNetError("The segmenter {name} could not load its model: {cause}", name=name, cause=error) from error


def _pkuseg() -> Cut:
    import spacy_pkuseg

    return spacy_pkuseg.pkuseg().cut


def _hanlp() -> Cut:
    import hanlp

    return hanlp.load(hanlp.pretrained.tok.COARSE_ELECTRA_SMALL_ZH)


_BUILDERS: dict[str, Callable[[tuple[str, ...]], Cut]] = {
    "jieba": _jieba,
    "characters": _characters,
    "pkuseg": lambda words: _load_extra("pkuseg", "spacy_pkuseg", _pkuseg),
    "hanlp": lambda words: _load_extra("hanlp", "hanlp", _hanlp),
}
