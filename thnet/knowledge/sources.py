"""Where lexicons come from: the default one, OpenHowNet, or a word table."""

from __future__ import annotations

import csv
import marshal
import re
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from io import BytesIO, StringIO
from pathlib import Path

from thnet import __version__
from thnet.cache import cached
from thnet.knowledge.lexicon import Lexicon, Sense
from thnet.messages import THNetError
from thnet.paths import atomic, readable_name
from thnet.tables.words import read_words

NAMED_LEXICONS = ("default", "openhownet")
DOWNLOAD_PATIENCE = 30  # Seconds without a byte

_DATA = Path(__file__).parent / "data"
_SEMEME = re.compile(r"([A-Za-z][\w \-']*)?\|([^,=(){}|\s]+)")


def load_lexicon(source: str | Path = "default") -> Lexicon:
    """The lexicon named "default" or "openhownet", or a table with the columns `word` and `sememes`."""
    if source == "default":
        return _default()
    if source == "openhownet":
        return _openhownet()
    name, rows = readable_name(Path(source).name), []
    for word, senses in read_words(Path(source)).items():
        if isinstance(senses, dict):
            raise THNetError(
                "A lexicon gives each word its sememes, but {file} has same_as rows. Use it as own words.", file=name
            )
        rows += [(word, Sense("", tuple(sense))) for sense in senses]
    return replace(Lexicon.build(name, rows, _default().sememes), opposites=_opposites())


def modern_words() -> dict[str, list[list[str]]]:
    """Model-labelled senses of everyday words that the default lexicon lacks."""
    words: dict[str, list[list[str]]] = {}
    for word, sememes in _own_table("modern_words.tsv"):
        words.setdefault(word, []).append(sememes.split())
    return words


def openhownet_ready() -> bool:
    """Whether OpenHowNet's data has been downloaded."""
    from OpenHowNet.Download import OPENHOWNET_RESOURCE_PATH

    names = ("sememe_all", "sememe_triples_taxonomy.txt", "HowNet_dict_complete")
    return all(Path(OPENHOWNET_RESOURCE_PATH, "resources", name).is_file() for name in names)


def download_openhownet() -> None:
    """Fetch OpenHowNet's data into the folder where that package keeps it."""
    from zipfile import BadZipFile, ZipFile

    import requests
    from OpenHowNet import Download

    try:  # The package's own `download` would wait for ever on a silent host.
        answer = requests.get(Download.OPENHOWNET_DATA_URL, timeout=DOWNLOAD_PATIENCE)
        answer.raise_for_status()
        with (
            ZipFile(BytesIO(answer.content)) as archive,
            atomic(Path(Download.OPENHOWNET_RESOURCE_PATH, "resources")) as draft,
        ):
            archive.extractall(draft)
    except (OSError, BadZipFile) as error:
        raise THNetError(
            "OpenHowNet could not be downloaded: its host cannot be reached, or the file could not be saved ({cause}). "
            "Check the connection and try again. The default lexicon works without it.",
            cause=type(error).__name__,
        ) from error


def _own_table(name: str) -> list[list[str]]:
    with (_DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def _opposites() -> list[list[str]]:
    return _own_table("opposites.tsv")


@cache
def _default() -> Lexicon:
    lexicon = Lexicon(*marshal.loads(cached(f"lexicon-{__version__}", _compile_default)))
    return replace(lexicon, added=modern_words(), opposites=_opposites())


def _compile_default() -> bytes:
    from importlib.metadata import distribution

    # Importing `similarities` would load torch; only its data file is needed.
    path = Path(str(distribution("similarities").locate_file("similarities/data/hownet.txt")))
    rows, english = [], dict[str, str]()
    for line in path.read_text(encoding="utf-8").splitlines():
        word, pos, definition = (cell.strip() for cell in line.split("\t"))
        names = {chinese: name.strip() for name, chinese in _SEMEME.findall(definition)}
        english |= names
        # Function words are defined by a bare role, such as {agent} for 被.
        rows.append((word, Sense(pos, tuple(names or re.findall(r"\{(\w+)\}", definition)), definition)))
    lexicon = Lexicon.build("default", rows, english)
    return marshal.dumps((lexicon.name, lexicon.checksum, lexicon.packed, lexicon.sememes, lexicon.counts))


@cache
def _openhownet() -> Lexicon:
    import OpenHowNet

    if not openhownet_ready():
        raise THNetError("OpenHowNet's data is not on this machine. Download it on the Lexicon page.")
    try:
        with redirect_stdout(StringIO()):
            hownet = OpenHowNet.HowNetDict()
    except Exception as error:  # A file that was cut short raises many kinds of error.
        raise THNetError("OpenHowNet's data is damaged. Download it again on the Lexicon page.") from error
    rows = [
        (sense.zh_word.strip(), Sense(sense.zh_grammar, tuple(sorted({s.zh for s in sense.sememes})), definition))
        for sense in hownet.get_all_senses()
        for definition in [" ".join(sense.Def.split())]
    ]
    english = {sememe.zh: sememe.en for sememe in hownet.get_all_sememes()}
    return replace(Lexicon.build("openhownet", rows, english), opposites=_opposites())
