"""The studies: what each asks, and the variants that it compares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from thnet.messages import Message
from thnet.studies.request import StudyRequest
from thnet.studies.runs import ModelKind
from thnet.training.settings import Design

WITH, WITHOUT, PAPER_MODEL = Message("With HowNet"), Message("Without HowNet"), Message("The paper's model")
SEGMENTERS = {"jieba": "jieba", "characters": Message("Characters"), "pkuseg": "pkuseg", "hanlp": "HanLP"}
BASELINES: dict[ModelKind, Message | str] = {
    "majority": Message("Majority class"),
    "tfidf": Message("TF-IDF and logistic regression"),
    "dssm": "DSSM",
    "mwan": "MwAN",
    "drcn": "DRCN",
}
LAYERS = (2, 4, 6, 8, 10)
_SHARES = (0.125, 0.25, 0.5, 1.0)


@dataclass(frozen=True)
class Variant:
    key: str  # Names its files, and its rows in results.csv.
    title: Message | str
    design: Design = field(default_factory=Design)
    against: str | None = None  # The key of the variant that it is compared with
    group: Message | str = ""  # Its row, in a table with a column for each title
    model: ModelKind = "thnet"
    loss: Literal["cross-entropy", "cosent"] = "cross-entropy"
    share: float = 1.0
    own_words: bool = True

    @property
    def name(self) -> Message | str:
        return full_name(self.title, self.group)


@dataclass(frozen=True)
class Study:
    title: Message
    question: Message
    variants: Callable[[StudyRequest], Iterable[Variant]]


def full_name(title: Message | str, group: Message | str) -> Message | str:
    return Message("{title} ({group})", title=title, group=group) if group else title


def on_and_off(design: Design, prefix: str = "", **options: Any) -> Iterator[Variant]:
    """Off, M is all zeros, which removes both γ·M and the sums of M."""
    yield Variant(f"{prefix}with", WITH, design, against=f"{prefix}without", **options)
    yield Variant(f"{prefix}without", WITHOUT, replace(design, knowledge="none"), **options)


def _hownet(request: StudyRequest) -> Iterator[Variant]:
    return on_and_off(request.design)


def _segmenter(request: StudyRequest) -> Iterator[Variant]:
    for name, title in SEGMENTERS.items():
        if name in ("jieba", "characters", *request.extras):
            yield from on_and_off(replace(request.design, segmenter=name), f"{name}-", group=title)


def _layers(request: StudyRequest) -> Iterator[Variant]:
    for count in LAYERS:
        title = Message("{count} layers", count=count)
        against = f"layers-{LAYERS[0]}" if count > LAYERS[0] else None
        yield Variant(f"layers-{count}", title, replace(request.from_scratch, layers=count), against)


def _baselines(request: StudyRequest) -> Iterator[Variant]:
    name = Path(request.model).name
    main = "head" if request.start == "frozen" else "paper"  # What the others are compared with
    if request.start == "frozen":
        yield Variant("head", Message("A fresh head on {model}", model=name), request.design)
    yield Variant("paper", PAPER_MODEL, request.from_scratch, None if main == "paper" else main)
    for model, title in BASELINES.items():
        yield Variant(model, title, request.from_scratch, main, model=model)
    pretrained = Design(start_from=request.model, lexicon=request.lexicon)
    if "cross-encoder" in request.extras:
        yield Variant("cross-encoder", Message("Fine-tuned cross-encoder"), pretrained, main, model="cross-encoder")
    if request.task:
        yield Variant(
            "unchanged", Message("{model}, not trained further", model=name), pretrained, main, model="unchanged"
        )


def _matrix(request: StudyRequest) -> Iterator[Variant]:
    yield Variant("graded", Message("Graded M"), replace(request.design, knowledge="graded"), "binary")
    yield Variant("binary", Message("Binary M"), replace(request.design, knowledge="binary"))


def _shuffled(request: StudyRequest) -> Iterator[Variant]:
    real, none = on_and_off(request.design)
    shuffled = replace(request.design, shuffle_lexicon=True)
    yield real
    yield Variant("shuffled", Message("Shuffled M"), shuffled, none.key, own_words=False)
    yield none


def _lexicon(request: StudyRequest) -> Iterator[Variant]:
    def variant(key: str, title: Message | str, lexicon: str, *, own_words: bool = False) -> Variant:
        against = None if key == "default" else "default"
        return Variant(key, title, replace(request.design, lexicon=lexicon), against, own_words=own_words)

    yield variant("default", Message("Default lexicon"), "default")
    if request.words:
        yield variant("own-words", Message("Default lexicon and your words"), "default", own_words=True)
    if "openhownet" in (request.lexicon, *request.extras):
        yield variant("openhownet", "OpenHowNet", "openhownet")
    if request.lexicon and request.has_word_table:
        yield variant("table", Message("Your word table"), request.lexicon)
    yield Variant(
        "without", WITHOUT, replace(request.design, knowledge="none", lexicon="default"), "default", own_words=False
    )


def _loss(request: StudyRequest) -> Iterator[Variant]:
    yield Variant("cosent", "CoSENT", request.design, "cross-entropy", loss="cosent")
    yield Variant("cross-entropy", Message("Cross-entropy"), request.design)


def _size(request: StudyRequest) -> Iterator[Variant]:
    for share in _SHARES:
        group = Message("{share:.0%} of the pairs", share=share)
        yield from on_and_off(request.design, f"share-{share}-", group=group, share=share)


STUDIES = {
    "hownet": Study(Message("HowNet on or off"), Message("Does HowNet help on these pairs?"), _hownet),
    "segmenter": Study(
        Message("Segmenter"), Message("Does HowNet's gain depend on how words are cut? (Table 7)"), _segmenter
    ),
    "length": Study(Message("Text length"), Message("Does HowNet help more on short or long text? (Table 8)"), _hownet),
    "layers": Study(Message("Layers"), Message("How deep should the paper's Transformer be? (Table 9)"), _layers),
    "baselines": Study(
        Message("Baselines"), Message("How do other models do on these pairs? (Tables 4-6)"), _baselines
    ),
    "matrix": Study(
        Message("Binary or graded M"), Message("Does it pay to weigh shared sememes by their rarity?"), _matrix
    ),
    "shuffled": Study(
        Message("Shuffled M"), Message("A control: does a lexicon with its entries shuffled help as much?"), _shuffled
    ),
    "lexicon": Study(Message("Lexicon"), Message("Does another lexicon, or do your own words, help more?"), _lexicon),
    "loss": Study(Message("Loss"), Message("Is CoSENT better than cross-entropy?"), _loss),
    "size": Study(Message("Training-set size"), Message("What do more labels bring, with and without HowNet?"), _size),
}
