"""Grouping a list into sentences that mean the same.

A link between two sentences only proposes that their groups merge. They do so if their other members agree, and in
the end every member must match its group's representative. So a chain of links cannot join unrelated sentences.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from thnet.analysis.shortlist import UNREAD, Index, Progress, Text, as_texts, choose_threshold, quiet
from thnet.chunks import chunks
from thnet.inference.matcher import Matcher
from thnet.messages import Message

NEIGHBOURS = 8  # Of each sentence, for the network to judge.
WITNESSES = 4  # Members of each group that are asked about a merge.
AGREEMENT = 0.75  # The share of the witnesses' pairs that must be the same.

Link = tuple[int, int]  # Two of the index's sentences.


@dataclass(frozen=True)
class SentenceGroups:
    """Groups are numbered from 0, largest first. A text that could not be read is a group of its own."""

    groups: np.ndarray  # (texts,): each text's group.
    representatives: np.ndarray  # (groups,): the position of the text that stands for each.
    probabilities: np.ndarray  # (texts,): that a text means the same as its representative; NaN if unread.
    notes: dict[int, Message]  # Why a text could not be read, by its position.

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups)

    def members(self, group: int) -> np.ndarray:
        """The positions of a group's texts, the likeliest first."""
        found = np.flatnonzero(self.groups == group)
        return found[np.argsort(-self.probabilities[found], kind="stable")]


def group_sentences(
    matcher: Matcher, texts: Iterable[Text], *, threshold: float | None = None, progress: Progress = quiet
) -> SentenceGroups:
    """threshold: the probability from which two sentences count as the same; by default the task's own."""
    threshold = choose_threshold(matcher, threshold)
    index = Index(matcher, as_texts(texts), progress=progress)
    groups = _Groups(index, _Judge(index, threshold), progress)
    # Near copies fill each other's shortlists, so a group that has grown looks again, among the other groups.
    looking = set(groups.members)
    while looking:
        looking = groups.merge(groups.links(looking))
    return _groups_of_texts(index, *groups.settle())


def _groups_of_texts(index: Index, leaders: np.ndarray, probabilities: np.ndarray) -> SentenceGroups:
    """From the index's distinct sentences back to the caller's texts. A leader's first text stands for its group."""
    read = np.flatnonzero(index.places != UNREAD)
    sentences = index.places[read]
    _, first_occurrences = np.unique(sentences, return_index=True)
    leading_text = np.arange(len(index.places))  # An unread text leads itself.
    leading_text[read] = read[first_occurrences][leaders[sentences]]
    text_probabilities = np.full(len(index.places), np.nan)
    text_probabilities[read] = probabilities[sentences]
    representatives, groups, sizes = np.unique(leading_text, return_inverse=True, return_counts=True)
    largest_first = np.argsort(-sizes, kind="stable")
    new_numbers = np.argsort(largest_first)
    return SentenceGroups(new_numbers[groups], representatives[largest_first], text_probabilities, index.notes)


class _Judge:
    """The network's verdicts on links. It is asked in large batches, and about each link once."""

    def __init__(self, index: Index, threshold: float) -> None:
        self.probabilities: dict[Link, float] = {}
        self._index, self._threshold = index, threshold

    def ask(self, links: Iterable[Link]) -> None:
        matcher, sentences = self._index.matcher, self._index.sentences
        for batch in chunks({link for link in links if link not in self.probabilities}, 20_000):
            judged = matcher.compare([sentences[a] for a, _ in batch], [sentences[b] for _, b in batch])
            self.probabilities.update(zip(batch, judged[:, matcher.task.positive].tolist(), strict=True))

    def same(self, link: Link) -> bool:
        """Facts that conflict have a probability of 0, and those differ at any threshold."""
        return self.probabilities[link] > 0 and self.probabilities[link] >= self._threshold


class _Round:
    """Merges that can be tried at once, because none changes a group so much that another's trial goes stale.

    A guest joins a host. It is in one merge, but a large host can take several small guests, which hardly change it.
    """

    def __init__(self) -> None:
        self.merges: list[tuple[int, int]] = []  # Host and guest.
        self._guests: set[int] = set()
        self._room: dict[int, int] = {}  # How many more sentences each host may take.

    def admit(self, host: int, host_size: int, guest: int, guest_size: int) -> bool:
        if host in self._guests or guest in self._guests or guest in self._room:
            return False
        if host not in self._room:
            self._room[host] = host_size // WITNESSES
        elif guest_size <= self._room[host]:
            self._room[host] -= guest_size
        else:
            return False
        self._guests.add(guest)
        self.merges.append((host, guest))
        return True


class _Groups:
    """Groups of the index's sentences, each known by one of its members."""

    def __init__(self, index: Index, judge: _Judge, progress: Progress) -> None:
        self.members = {place: [place] for place in range(len(index.sentences))}
        self._group_of = list(self.members)
        self._copies = np.bincount(index.places[index.places != UNREAD])
        self._index, self._judge, self._progress = index, judge, progress

    def links(self, looking: set[int]) -> list[Link]:
        """Links from these groups' typical members to those of the nearest groups, strongest first."""
        typical = {group: self._typical(members) for group, members in self.members.items()}
        merged_before = len(typical) < len(self._group_of)
        among = np.array(list(typical.values())) if merged_before else None
        stage = Message("Finding similar groups") if merged_before else Message("Finding similar sentences")
        links: set[Link] = set()
        for number, places in enumerate(chunks((typical[group] for group in sorted(looking)), 1_000)):
            self._progress(1_000 * number, len(looking), stage)
            queries = [self._index.sentences[place] for place in places]
            nearest = self._index.nearest(queries, NEIGHBOURS + 1, among=among).tolist()
            found = {_link(a, b) for a, others in zip(places, nearest, strict=True) for b in others if a != b}
            self._judge.ask(found)
            links.update(filter(self._judge.same, found))
        return sorted(links, key=lambda link: (-self._judge.probabilities[link], link))

    def merge(self, links: list[Link]) -> set[int]:
        """Try the merge that each link proposes, and return the groups that grew."""
        grown: set[int] = set()
        total = len(links)
        while links:
            self._progress(total - len(links), total, Message("Forming the groups"))
            merges, links = self._next_round(links)
            trials = [self._witness_pairs(host, guest) for host, guest in merges]
            self._judge.ask(link for trial in trials for link in trial)
            for (host, guest), trial in zip(merges, trials, strict=True):
                if sum(map(self._judge.same, trial)) >= AGREEMENT * len(trial):
                    self._join(host, guest)
                    grown.add(host)
        return grown & self.members.keys()

    def settle(self) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's representative, and their probability. Members that do not match theirs form a new group."""
        leaders, probabilities = np.arange(len(self._group_of)), np.ones(len(self._group_of))
        unsettled = list(self.members.values())
        while unsettled:
            self._progress(0, None, Message("Choosing the representatives"))
            led = {self._typical(members): members for members in unsettled}
            links = {place: self._led_by(leader, place) for leader in led for place in led[leader] if place != leader}
            self._judge.ask(links.values())
            strays: dict[int, list[int]] = {}
            for leader, members in led.items():
                for place in members:
                    if place == leader:
                        continue
                    if self._judge.same(links[place]):
                        leaders[place], probabilities[place] = leader, self._judge.probabilities[links[place]]
                    else:
                        strays.setdefault(leader, []).append(place)
            unsettled = list(strays.values())
        return leaders, probabilities

    def _next_round(self, links: list[Link]) -> tuple[list[tuple[int, int]], list[Link]]:
        """The (host, guest) groups to try now, and the links that wait for their outcome."""
        this_round, waiting = _Round(), []
        for ends in dict.fromkeys(_link(self._group_of[a], self._group_of[b]) for a, b in links):
            host, guest = sorted(ends, key=lambda group: -len(self.members[group]))
            if host != guest and not this_round.admit(host, len(self.members[host]), guest, len(self.members[guest])):
                waiting.append(ends)
        return this_round.merges, waiting

    def _witness_pairs(self, host: int, guest: int) -> list[Link]:
        return [_link(a, b) for a, b in product(_witnesses(self.members[host]), _witnesses(self.members[guest]))]

    def _join(self, host: int, guest: int) -> None:
        for place in self.members[guest]:
            self._group_of[place] = host
        self.members[host] += self.members.pop(guest)

    def _typical(self, members: list[int]) -> int:
        """The member nearest to the group's centre. Of two, the one that the list holds more often, or else first."""
        if len(members) <= 2:
            return min(members, key=lambda place: (-self._copies[place], place))
        vectors = self._index.vectors[members]
        centre = self._copies[members] @ vectors
        return members[int(np.argmax(vectors @ centre))]

    def _led_by(self, leader: int, place: int) -> Link:
        """The paper's head depends on the order, and a member's probability is that with its representative first."""
        return _link(leader, place) if self._index.matcher.checkpoint.config.symmetric else (leader, place)


def _witnesses(members: list[int]) -> set[int]:
    """Some members, spread from the group's first to its latest."""
    return {members[(len(members) - 1) * step // (WITNESSES - 1)] for step in range(WITNESSES)}


def _link(a: int, b: int) -> Link:
    return (a, b) if a < b else (b, a)
