"""What differs between two sentences, from their facts and the network's own alignment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from thnet.inference.alignment import Alignment
from thnet.knowledge.senses import SenseRelation, SenseRelations
from thnet.messages import Message
from thnet.model.inputs import Sentence
from thnet.text.facts.comparing import compare_facts
from thnet.text.facts.fact import Fact
from thnet.text.negation import count_negations
from thnet.text.spelling import Spelling, word_spans

Kind = Literal["amount", "date", "code", "negation", "opposites", "roles", "thing", "wording", "only_one"]
Phrase = tuple[int, ...]  # The positions of some neighbouring words

KIND_TITLES = {
    "amount": Message("Another amount"),
    "date": Message("Another date or time"),
    "code": Message("Another code or place"),
    "negation": Message("Negation"),
    "opposites": Message("Opposites"),
    "roles": Message("Swapped roles"),
    "thing": Message("Another thing"),
    "wording": Message("Other wording"),
    "only_one": Message("Only in one sentence"),
    "many": Message("Many differences"),
    "none": Message("No word differs"),
}
_WEIGHT = {kind: place for place, kind in enumerate(KIND_TITLES)}
_PARTICLES = frozenset("的了吗呢吧啊呀哦嘛么啦哈呐哇喔噢")
_PUNCTUATION = frozenset(",.!?;:~'\"()[]-。、…“”‘’《》【】—·")
_LONGEST_ROLE = 6
_LINKED_FROM, _SYNONYM_FROM = 0.5, 0.99  # Of two words' closest senses
# Of the cosine of two words' vectors. The lexicon alone would take 苹果 and 香蕉 for synonyms.
_RELATED_FROM, _ALIKE_FROM = 0.4, 0.6


class Difference(NamedTuple):
    kind: Kind
    first: str  # As the user wrote it; empty if only the other sentence has it.
    second: str
    sememes: tuple[str, ...] = ()  # Those that link the two
    words1: Phrase = ()
    words2: Phrase = ()


class _Side:
    """One sentence, and which of its words are still to be accounted for."""

    def __init__(self, text: str, sentence: Sentence) -> None:
        self.sentence, self.words = sentence, sentence.words
        self.solid = "".join(self.words)
        self.negations = count_negations(self.solid)
        self.open = {k for k, word in enumerate(self.words) if word not in _PUNCTUATION}
        self._spelling = Spelling(text, sentence.written)

    def normal(self, phrase: Phrase) -> str:
        return "".join([self.words[k] for k in phrase])

    def typed(self, phrase: Phrase) -> str:
        starts = self._spelling.starts
        return self._spelling.between(starts[phrase[0]], starts[phrase[-1] + 1]) if phrase else ""

    def take(self, start: int, end: int) -> tuple[str, Phrase]:
        """A stretch of the sentence's text as it was typed, and its words, which may reach beyond it."""
        text = self.sentence.text
        spans = enumerate(word_spans(text, self.words))
        phrase = tuple(k for k, (left, right) in spans if left < end and start < right)
        self.open.difference_update(phrase)
        if self.words != self.sentence.written:
            return self.typed(phrase), phrase
        return self._spelling.between(start - text.count(" ", 0, start), end - text.count(" ", 0, end)), phrase

    def phrases(self) -> list[Phrase]:
        """The runs of open words, less those that are only particles."""
        phrases: list[Phrase] = []
        reach = -1  # The word that would continue the last run
        for k in sorted(self.open):
            if self.words[k] in _PARTICLES:
                reach += k == reach
            elif k == reach:
                phrases[-1], reach = tuple(range(phrases[-1][0], k + 1)), k + 1
            else:
                phrases.append((k,))
                reach = k + 1
        return phrases


def find_differences(
    texts: tuple[str, str], sentences: tuple[Sentence, Sentence], alignment: Alignment, senses: SenseRelations
) -> list[Difference]:
    """The weightiest first and, within a kind, those whose words the encoder finds least alike."""
    if sentences[0].text == sentences[1].text and sentences[0].written == sentences[1].written:
        return []
    return _Finder(_Side(texts[0], sentences[0]), _Side(texts[1], sentences[1]), alignment, senses).find()


class _Finder:
    """Each step takes the words that it can account for, and leaves the rest open."""

    def __init__(self, first: _Side, second: _Side, alignment: Alignment, senses: SenseRelations) -> None:
        self.first, self.second, self.alignment, self.senses = first, second, alignment, senses

    def find(self) -> list[Difference]:
        found = list(self._facts())
        if not found and (swap := self._swapped_characters()):
            return [swap]
        self._close_common_ends()
        found += self._swapped_words(*self._take_common_words())
        found += self._linked_words()
        found += self._phrases()
        found += self._own_words()
        if len(found) < 2:
            return found
        return sorted(found, key=lambda each: (_WEIGHT[each.kind], self._likeness(each.words1, each.words2)))

    def _facts(self) -> Iterator[Difference]:
        agreeing, conflicting = compare_facts(self.first.sentence.facts, self.second.sentence.facts)
        # The parts of a date or range share a place, and one that conflicts speaks for it.
        kinds: dict[tuple[int, int], tuple[Kind, Fact, Fact]] = {}
        for a, b in conflicting:
            kinds[a.start, b.start] = (a.kind if a.kind == b.kind else "amount", a, b)
        for a, b in agreeing:
            if a.equals(b) and not a.doubtful:
                kinds.setdefault((a.start, b.start), ("wording", a, b))
        for kind, a, b in kinds.values():
            if (
                kind != "wording"
                or self.first.sentence.text[a.start : a.end] != self.second.sentence.text[b.start : b.end]
            ):
                (first, words1), (second, words2) = self.first.take(a.start, a.end), self.second.take(b.start, b.end)
                yield Difference(kind, first, second, (), words1, words2)

    def _close_common_ends(self) -> None:
        """So that, of a word that comes twice, the one that was edited stays open."""
        a, b = self.first.words, self.second.words
        head = _common_length(a, b)
        tail = _common_length(a[head:][::-1], b[head:][::-1])
        for side in (self.first, self.second):
            side.open.intersection_update(range(head, len(side.words) - tail))

    def _take_common_words(self) -> tuple[Phrase, Phrase]:
        """The open words that both sentences have, wherever they stand."""
        waiting: dict[str, list[int]] = {}
        for j in sorted(self.second.open):
            waiting.setdefault(self.second.words[j], []).append(j)
        common1, common2 = [], []
        for i in sorted(self.first.open):
            if places := waiting.get(self.first.words[i]):
                common1.append(i)
                common2.append(places.pop(0))
        self.first.open.difference_update(common1)
        self.second.open.difference_update(common2)
        return tuple(common1), tuple(sorted(common2))

    def _swapped_characters(self) -> Difference | None:
        """For sentences with no other difference. A name that moves is often cut differently."""
        a, b = self.first.sentence.text, self.second.sentence.text
        if len(a) != len(b) or sorted(a) != sorted(b) or not (swap := _find_swap(a, b)):
            return None
        start, size1, size2 = swap
        (first, words1), (second, words2) = (
            self.first.take(start, start + size1),
            self.second.take(start, start + size2),
        )
        return Difference("roles", first, second, (), words1, words2)

    def _swapped_words(self, common1: Phrase, common2: Phrase) -> Iterator[Difference]:
        if len(common1) > 2 and (
            swap := _find_swap([self.first.words[k] for k in common1], [self.second.words[k] for k in common2])
        ):
            start, size1, size2 = swap
            yield self._difference("roles", common1[start : start + size1], common2[start : start + size2])

    def _linked_words(self) -> Iterator[Difference]:
        """Words that attend most to each other, and that the lexicon links."""
        for i, j in self.alignment.mutual():
            if i in self.first.open and j in self.second.open:
                relation = self.senses.of_words(self.first.words[i], self.second.words[j])
                if relation.opposed or relation.closeness >= _LINKED_FROM:
                    self.first.open.remove(i)
                    self.second.open.remove(j)
                    yield self._against((i,), (j,))

    def _phrases(self) -> Iterator[Difference]:
        unpaired = self.second.phrases()
        for phrase in self.first.phrases():
            pull, partner = max([(self._pull(phrase, other), other) for other in unpaired], default=(0, ()))
            if not pull:
                yield from self._alone(phrase, ())
                continue
            unpaired.remove(partner)
            if self.first.normal(phrase) != self.second.normal(partner):
                yield self._against(phrase, partner)
        for phrase in unpaired:
            yield from self._alone((), phrase)

    def _own_words(self) -> Iterator[Difference]:
        """An own word is read as the one that it names, so no other step sees it."""
        first, second = self.first.sentence, self.second.sentence
        if first.written is not first.words or second.written is not second.words:
            for i, word in enumerate(first.words):
                if word in second.words and first.written[i] not in second.written:
                    yield self._difference("wording", (i,), (second.words.index(word),))

    def _pull(self, phrase1: Phrase, phrase2: Phrase) -> int:
        """How many of the phrases' words attend most to a like word of the other; and 1 for standing in one place."""
        partners1, partners2, cosines = self.alignment
        a, b = ("", *self.first.words, ""), ("", *self.second.words, "")
        same_place = a[phrase1[0]] == b[phrase2[0]] and a[phrase1[-1] + 2] == b[phrase2[-1] + 2]
        cells = [(i, partners1[i]) for i in phrase1] + [(partners2[j], j) for j in phrase2]
        return same_place + sum(i in phrase1 and j in phrase2 and cosines.item(i, j) >= _RELATED_FROM for i, j in cells)

    def _against(self, phrase1: Phrase, phrase2: Phrase) -> Difference:
        a, b = self.first.normal(phrase1), self.second.normal(phrase2)
        relation = self.senses.of_words(a, b) if len(phrase1) == len(phrase2) == 1 else SenseRelation()
        kind: Kind = "thing"
        if relation.closeness >= _SYNONYM_FROM and self._likeness(phrase1, phrase2) >= _ALIKE_FROM:
            kind = "wording"
        elif self._one_is_negated(a, b):
            kind = "negation"
        elif relation.opposed:
            kind = "opposites"
        sememes = relation.shared if relation.closeness >= _LINKED_FROM else ()
        return self._difference(kind, phrase1, phrase2, sememes)

    def _alone(self, phrase1: Phrase, phrase2: Phrase) -> Iterator[Difference]:
        a, b = self.first.normal(phrase1), self.second.normal(phrase2)
        if self._one_is_negated(a, b):
            yield self._difference("negation", phrase1, phrase2)
        elif len(a + b) == 1 or a + b not in (self.second if a else self.first).solid:  # Else it was only cut apart.
            yield self._difference("only_one", phrase1, phrase2)

    def _one_is_negated(self, a: str, b: str) -> bool:
        """The whole sentences have a say too, since 能不能 is no negation though 不 is."""
        return self.first.negations != self.second.negations and count_negations(a) % 2 != count_negations(b) % 2

    def _difference(self, kind: Kind, phrase1: Phrase, phrase2: Phrase, sememes: tuple[str, ...] = ()) -> Difference:
        return Difference(kind, self.first.typed(phrase1), self.second.typed(phrase2), sememes, phrase1, phrase2)

    def _likeness(self, phrase1: Phrase, phrase2: Phrase) -> float:
        return max([self.alignment.cosines.item(i, j) for i in phrase1 for j in phrase2], default=0.0)


def _find_swap(a: Sequence[str], b: Sequence[str]) -> tuple[int, int, int] | None:
    """Two stretches that changed places around a third, as in 北京到上海: where the first starts, and their sizes."""
    start = _common_length(a, b)
    end = len(a) - _common_length(a[::-1], b[::-1])
    a, b = list(a[start:end]), list(b[start:end])
    for size1, size2 in product(range(1, min(len(a) - 1, _LONGEST_ROLE + 1)), repeat=2):
        if size1 + size2 < len(a) and b == [*a[-size2:], *a[size1:-size2], *a[:size1]]:
            return start, size1, size2
    return None


def _common_length(a: Sequence[str], b: Sequence[str]) -> int:
    for k, (x, y) in enumerate(zip(a, b, strict=False)):
        if x != y:
            return k
    return min(len(a), len(b))
