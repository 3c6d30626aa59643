"""Cutting normalised text into words."""

from __future__ import annotations

import marshal
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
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
        plain = tuple(word for word in self.words if jieba.re_han_default.fullmatch(word))
        self._cut = _BUILDERS[name](plain)
        # jieba cuts at every space and most signs, so words that hold one are taken out before it sees them.
        self._signed = {word.replace(" ", ""): word for word in set(self.words).difference(plain)}
        self._find_signed = _word_pattern(self._signed.values()) if self._signed and name == "jieba" else None

    def __reduce__(self) -> tuple[type[Segmenter], tuple[str, tuple[str, ...]]]:
        return Segmenter, (self.name, self.words)

    def cut(self, text: str) -> list[str]:
        """The words of a normal form, in lower case. They join up to it but for spaces."""
        pieces = self._find_signed.split(text.lower()) if self._find_signed else [text.lower()]
        words = []
        for position, piece in enumerate(pieces):
            if position % 2:
                words.append(self._signed[piece.replace(" ", "")])
            else:
                words += [word for chunk in piece.split() for word in self._cut(chunk)]
        return words


def _word_pattern(words: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of the words, with or without its spaces, but not iphone 15 in iphone 150."""
    spellings = (" ?".join(map(re.escape, word.split())) for word in sorted(words, key=len, reverse=True))
    edge = "(?!(?<=[a-z])[a-z]|(?<=[0-9])[0-9])"
    return re.compile(f"{edge}({'|'.join(spellings)}){edge}")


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


def word_frequencies() -> Mapping[str, int]:
    """How often jieba's corpus holds each word."""
    return _jieba_frequencies()[0]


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
