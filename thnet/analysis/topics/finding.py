"""Finding the topics of a list of questions."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from thnet.analysis.shortlist import UNREAD, Progress, Text, as_texts, check_size, encode, quiet
from thnet.analysis.topics import clustering
from thnet.analysis.topics.likeness import QuestionFeatures, Rarity
from thnet.analysis.topics.tree import TopicTree
from thnet.chunks import chunks
from thnet.inference.matcher import Matcher
from thnet.messages import Message, THNetError
from thnet.model.inputs import EMPTY


def find_topics(
    matcher: Matcher, questions: Iterable[Text], *, with_map: bool = False, progress: Progress = quiet
) -> TopicTree:
    """The topics of `questions`, at every level from one topic to one for each question. Their order does not matter.

    with_map: also place the spots on a plane, which takes up to a quarter of a minute.
    """
    texts = as_texts(questions)
    check_size(texts, matcher.max_length)
    rarity = Rarity()
    found: dict[str, tuple[str, tuple[str, ...], np.ndarray]] = {}  # By normal form: a spelling, words, a vector.
    forms: dict[int, str] = {}
    notes: dict[int, Message] = {}
    for positions in chunks(range(len(texts)), 2_000):
        progress(positions[0], len(texts), Message("Reading the questions"))
        for position, sentence in zip(positions, encode(matcher, [texts[k] for k in positions]), strict=True):
            if isinstance(sentence, Message):
                notes[position] = sentence
                continue
            forms[position] = sentence.text
            if sentence.text not in found:
                found[sentence.text] = (str(texts[position]).strip(), sentence.words, rarity.vector(sentence))
    if not found:
        reason = next(iter(notes.values()), EMPTY)
        raise THNetError("No question could be read. Check the column of questions. {reason}", reason=reason)
    numbers = {form: number for number, form in enumerate(sorted(found))}
    places = np.full(len(texts), UNREAD)
    places[list(forms)] = [numbers[form] for form in forms.values()]
    spellings, words, vectors = zip(*(found[form] for form in numbers), strict=True)

    progress(0, None, Message("Finding the topics"))
    features = QuestionFeatures.build(np.stack(vectors), map(rarity.grams, words))
    spots = clustering.gather(features)
    centres = features.centres(spots)
    likeness = centres.likeness(centres)
    overlap = clustering.walk_overlap(likeness, clustering.neighbour_count(len(centres), len(features)))
    apart = clustering.distances(likeness, overlap)
    merges = clustering.merge(apart)
    return TopicTree(
        places=places,
        notes=notes,
        questions=list(spellings),
        words=list(words),
        vectors=features.vectors.astype(np.float16),
        spots=spots,
        merges=merges,
        best_count=clustering.best_count(merges, overlap),
        coordinates=_lay_out(apart, progress) if with_map else np.empty((0, 2)),
    )


def _lay_out(apart: np.ndarray, progress: Progress) -> np.ndarray:
    """t-SNE on the distances that the topics were found from, so that a topic is an island: (spots, 2)."""
    from sklearn.manifold import TSNE

    progress(0, None, Message("Drawing the map"))
    if len(apart) == 1:
        return np.zeros((1, 2))
    # The usual settings would fling the dots of a short list about.
    scaled = {"perplexity": min(30, len(apart) / 4 + 0.5), "learning_rate": min(50, len(apart) / 12)}
    layout = TSNE(metric="precomputed", init="random", max_iter=500, random_state=0, **scaled)
    return layout.fit_transform(apart)
