"""Mixing the sources of pairs into one training set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from recipes.base.contrasts.dictionary import Swaps, lexicon_swaps, tagged_words
from recipes.base.contrasts.edits import Edits, Table, WordSwap
from recipes.base.contrasts.fillers import Fillers
from recipes.base.contrasts.kinds import SAME_KINDS, Contrast, Pair
from recipes.base.contrasts.templates import Templates
from recipes.base.contrasts.vocabulary import LOOSE, Vocabulary, data_lines
from thnet.knowledge.lexicon import Lexicon
from thnet.knowledge.sources import load_lexicon
from thnet.training.examples import Example

Source = Callable[[], Pair | None]

_MOST_SENTENCES = 200_000  # Cutting more into words takes longer than making the pairs.
_TRIES = 8


def contrast_examples(sentences: Sequence[str], count: int, *, hownet: bool = True) -> list[Example]:
    """Contrasts as pairs for `general`. With `hownet`, some draw on the default lexicon."""
    made = generate_contrasts(sentences, load_lexicon() if hownet else None, count=count, seed=0)
    return [Example(pair.first, pair.second, int(pair.same), "general") for pair in made]


def generate_contrasts(sentences: Sequence[str], lexicon: Lexicon | None, *, count: int, seed: int) -> list[Contrast]:
    """`count` distinct pairs, about half of them the same, from edits of `sentences`, templates and the lexicon."""
    rng = Random(seed)
    vocabulary, fillers = Vocabulary(), Fillers(rng)
    edits = Edits(rng.sample(sentences, min(len(sentences), count, _MOST_SENTENCES)), vocabulary, rng)
    sources = _sources(edits, Templates(vocabulary, rng), lexicon_swaps(lexicon) if lexicon else Swaps())
    turns = [(kind, source) for kind, weighted in sources.items() for weight, source in weighted for _ in range(weight)]
    made: dict[frozenset[str], Contrast] = {}
    while len(made) < count:
        kind, source = rng.choice(turns)
        for _ in range(_TRIES):
            pair = source()
            if pair is None or (pair[0] == pair[1] and kind != "filler"):
                continue
            first, second = _disguise(pair, kind, edits, fillers)
            if first != second and (key := frozenset((first, second))) not in made:
                made[key] = Contrast(first, second, kind in SAME_KINDS, kind)
                break
    return list(made.values())


def _disguise(pair: Pair, kind: str, edits: Edits, fillers: Fillers) -> Pair:
    """Add harmless edits whatever the label, so that their presence says nothing about it."""
    rng = edits.rng
    first, second = pair
    for _ in range(rng.choice((0, 0, 1, 2) if kind == "synonym" else (0, 0, 0, 1))):
        second = edits.reword(second, first)
    if kind == "filler" or rng.random() < (0.1 if kind in SAME_KINDS else 0.22):
        second = fillers.add(second)
    if rng.random() < 0.08:
        first = fillers.add(first)
    return (first, second) if rng.random() < 0.5 else (second, first)


def _sources(edits: Edits, templates: Templates, swaps: Swaps) -> dict[str, list[tuple[int, Source]]]:
    """Each kind's sources, with their shares of the turns."""
    vocabulary, rng = edits.vocabulary, edits.rng
    siblings = {
        word: [other.names[0] for other in vocabulary.classes[concept.group] if other != concept]
        for word, concept in vocabulary.concepts.items()
        if concept.group != LOOSE and len(word) > 1
    }
    reversals = {word: [word[::-1]] for line in data_lines("reversals.txt") for word in line.split()}
    rare = [word for word, (_, tag) in tagged_words().items() if tag in ("i", "n", "a", "v", "z") and 1 < len(word) < 5]

    def written(kind: str) -> Source:
        return partial(templates.pair, kind)

    def swap(table: Table, *, same: bool = False) -> Source:
        return WordSwap(edits, table, same=same)

    def alone(table: Table) -> Source:
        words = [word for word in table if table[word]]
        return lambda: ((word := rng.choice(words)), rng.choice(table[word])) if words else None

    def twice(draw: Callable[[], str | None]) -> Source:
        return lambda: (text, text) if (text := draw()) else None

    def two(draw: Callable[[], str | None]) -> Source:
        return lambda: (one, other) if (one := draw()) and (other := draw()) else None

    return {
        "synonym": [
            (125, written("synonym")),
            (75, swap(vocabulary.synonyms, same=True)),
            (40, partial(edits.rewrite, "synonym")),
            (30, swap(swaps.synonyms, same=True)),
            (8, alone(vocabulary.synonyms)),
            (10, alone(swaps.synonyms)),
        ],
        "harmless_reorder": [
            (85, written("harmless_reorder")),
            (14, partial(edits.rewrite, "harmless_reorder")),
            (2, partial(edits.exchange, "harmless_reorder")),
        ],
        "filler": [(25, written("filler")), (35, twice(edits.sentence)), (3, twice(partial(rng.choice, rare)))],
        "same_number": [(50, written("same_number")), (18, partial(edits.renumber, same=True))],
        "negation": [(42, written("negation")), (33, partial(edits.rewrite, "negation"))],
        "antonym": [
            (42, written("antonym")),
            (32, swap(vocabulary.antonyms)),
            (12, swap(swaps.antonyms)),
            (4, alone(vocabulary.antonyms)),
            (2, alone(swaps.antonyms)),
        ],
        "number": [(55, written("number")), (20, partial(edits.renumber, same=False))],
        "role_swap": [
            (90, written("role_swap")),
            (4, partial(edits.rewrite, "role_swap")),
            (2, partial(edits.exchange, "role_swap")),
            (3, swap(reversals)),
            (1, alone(reversals)),
        ],
        "entity": [
            (52, written("entity")),
            (32, swap(siblings)),
            (12, swap(swaps.siblings)),
            (8, swap(swaps.lookalikes)),
            (2, alone(swaps.lookalikes)),
            (8, swap(edits.nouns())),
            (4, alone(siblings)),
            (2, alone(swaps.siblings)),
        ],
        "unrelated": [
            (14, edits.unrelated),
            (22, templates.other_question),
            (5, templates.same_frame),
            (5, two(templates.sentence)),
            (10, two(partial(rng.choice, rare))),
        ],
    }
