"""Pairs for the recipe's later stages, of kinds that the contrasts lack."""

from __future__ import annotations

import random
from collections.abc import Sequence

from recipes.base.contrasts.dictionary import tagged_words
from recipes.base.contrasts.vocabulary import data_lines
from thnet.knowledge.lexicon import Lexicon
from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter
from thnet.training.examples import Example

_TAUGHT_WORDS = 2500


class Lessons:
    """`own_words` holds the invented words that `taught` used: the model must have them while it trains."""

    def __init__(self, sentences: Sequence[str], contrasts: Sequence[Example], lexicon: Lexicon, *, seed: int) -> None:
        self.own_words: dict[str, list[tuple[str, ...]]] = {}
        self._rng, self._lexicon, self._cut = random.Random(seed), lexicon, Segmenter(words=lexicon.added).cut
        self._sentences = [normalise(text) for text in sentences if 5 <= len(text) <= 30]
        self._contrasts = contrasts
        self._same = [example for example in contrasts if example.label]
        common = [word for word, (count, tag) in tagged_words().items() if count > 300 and tag[0] in "nva"]
        self._syllables = [word for word in common if len(word) <= 2]
        self._content = {word for word in [*common, *lexicon.added] if len(word) > 1 and word in lexicon}
        self._invented: dict[str, str] = {}

    def taught(self, count: int) -> list[Example]:
        """A word that the user has taught stands in for its synonym; an untaught one, or another's, does not."""
        made: list[Example] = []
        while len(made) < count:
            example = self._rng.choice(self._rng.choice([self._contrasts, self._same]))
            first = normalise(example.first)
            words = [word for word in self._cut(first) if word in self._content and word in example.second]
            if not words or not (name := self._name_for(word := self._rng.choice(words))):
                continue
            second = self._rng.choice([example.second, first]) if example.label else example.second
            made.append(example._replace(first=first.replace(word, name), second=second))
            other = self._rng.choice([self._invent(), self._rng.choice(list(self._invented.values()))])
            if example.label and self._rng.random() < 0.6 and self.own_words.get(other) != self.own_words[name]:
                made.append(example._replace(first=first.replace(word, other), second=second, label=0))
        return made

    def aliases(self, count: int) -> list[Example]:
        """Other names of one place, person or thing, against the names of its neighbours."""
        made = []
        classes = [[entry.split("|") for entry in line.split()[1:]] for line in data_lines("aliases.txt")]
        for entries in classes:
            names = {name for entry in entries for name in entry}
            holders = (text for text in self._sentences if any(name in text for name in names))
            slots = [(text, word) for text in list(holders)[:4000] for word in self._cut(text) if word in names]
            for text, word in self._rng.choices(slots, k=count // (2 * len(classes))):
                # The first entries of a class are the commonest things, and come up more often.
                entry = self._rng.choices(entries, [1 + 8 / (1 + k) for k in range(len(entries))])[0]
                other = self._rng.choice([neighbour for neighbour in entries if neighbour is not entry])
                one, alias, wrong = (
                    text.replace(word, n) for n in (*self._rng.sample(entry, 2), self._rng.choice(other))
                )
                made += [Example(one, alias, 1, "general"), Example(one, wrong, 0, "general")]
        return made

    def moved(self, count: int) -> list[Example]:
        """One word gives way to another, and a second moves into its place: nearly the same words, another meaning."""
        made: list[Example] = []
        while len(made) < count:
            text = self._rng.choice(
                [self._rng.choice(self._sentences), normalise(self._rng.choice(self._contrasts).first)]
            )
            words = self._cut(text)
            places = [k for k, word in enumerate(words) if tagged_words().get(word, (0, "x"))[1] in ("n", "v")]
            if 2 <= len(places) <= 4:
                gone, moving = self._rng.sample(places, 2)
                words[gone], words[moving] = words[moving], self._rng.choice(self._syllables)
                made.append(Example(text, "".join(words), 0, "general"))
        return made

    def _name_for(self, word: str) -> str | None:
        if word not in self._invented and len(self._invented) < _TAUGHT_WORDS:
            self._invented[word] = name = self._invent()
            self.own_words[name] = [sense.sememes for sense in self._lexicon.look_up(word).senses]
        return self._invented.get(word)

    def _invent(self) -> str:
        """A name such as a business might coin."""
        while True:
            name = "".join(self._rng.choices(self._syllables, k=2))[: self._rng.choice((2, 3, 3, 4))]
            name = name[::-1] if len(name) == 2 else name
            if self._rng.random() < 0.1:
                name = "".join(self._rng.choices("abcdefghijklmnopqrstuvwxyz", k=self._rng.randint(3, 5)))
            if name not in tagged_words() and name not in self.own_words and normalise(name) == name:
                return name


def joined(examples: Sequence[Example], count: int, rng: random.Random, *, most: int) -> list[Example]:
    """Long pairs made of up to `most` same pairs. In half of them, one part is a different pair."""
    different, same = ([example for example in examples if example.label == label] for label in (0, 1))
    made = []
    for _ in range(count):
        parts = rng.sample(same, rng.randint(2, most))
        if not (label := rng.randint(0, 1)):
            parts[rng.randrange(len(parts))] = rng.choice(different)
        first, second = (",".join(side) for side in zip(*(part[:2] for part in parts), strict=True))
        made.append(Example(first, second, label, "general"))
    return made
