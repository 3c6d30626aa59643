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
    groups = _Groups(index, threshold, progress)
    # Near copies fill each other's shortlists, so a group that has grown looks again, among the other groups.
    looking = set(groups.members)
    while looking:
        looking = groups.merge(groups.links(looking))
    leaders, probabilities = groups.settle()

    places = index.places
    read = np.flatnonzero(places != UNREAD)
    first_texts = read[np.unique(places[read], return_index=True)[1]]
    heads, chances = np.arange(len(places)), np.full(len(places), np.nan)
    heads[read], chances[read] = first_texts[leaders[places[read]]], probabilities[places[read]]
    representatives, labels, sizes = np.unique(heads, return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    return SentenceGroups(np.argsort(order)[labels], representatives[order], chances, index.notes)


class _Groups:
    """Groups of the index's sentences, each known by one of its members. The network is asked in large batches."""

    def __init__(self, index: Index, threshold: float, progress: Progress) -> None:
        self.members = {place: [place] for place in range(len(index.sentences))}
        self._group = list(self.members)
        self._copies = np.bincount(index.places[index.places != UNREAD])
        self._index, self._threshold, self._progress = index, threshold, progress
        self._known: dict[Link, float] = {}

    def links(self, looking: set[int]) -> list[Link]:
        """Links from these groups' typical members to those of the nearest groups, strongest first."""
        typical = {group: self._typical(members) for group, members in self.members.items()}
        among = np.array(list(typical.values())) if len(typical) < len(self._group) else None
        candidates: set[Link] = set()
        stage = Message("Finding similar sentences") if among is None else Message("Finding similar groups")
        for number, places in enumerate(chunks((typical[group] for group in sorted(looking)), 1_000)):
            self._progress(1_000 * number, len(looking), stage)
            queries = [self._index.sentences[place] for place in places]
            nearest = self._index.nearest(queries, NEIGHBOURS + 1, among=among)[0].tolist()
            found = {_link(a, b) for a, others in zip(places, nearest, strict=True) for b in others if a != b}
            self._ask(found)
            candidates.update(filter(self._same, found))
        return sorted(candidates, key=lambda link: (-self._known[link], link))

    def merge(self, links: list[Link]) -> set[int]:
        """Try the merge that each link proposes, and return the groups that grew."""
        grown: set[int] = set()
        total = len(links)
        while links:
            self._progress(total - len(links), total, Message("Forming the groups"))
            proposals, links = self._schedule(links)
            trials = [self._trial(host, guest) for host, guest in proposals]
            self._ask(link for trial in trials for link in trial)
            for (host, guest), trial in zip(proposals, trials, strict=True):
                if sum(map(self._same, trial)) >= AGREEMENT * len(trial):
                    for place in self.members[guest]:
                        self._group[place] = host
                    self.members[host] += self.members.pop(guest)
                    grown.add(host)
        return grown & self.members.keys()

    def settle(self) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's representative, and their probability. Members that do not match theirs form a new group."""
        leaders, probabilities = np.arange(len(self._group)), np.ones(len(self._group))
        # The paper's head depends on the order, and a member's probability is that with its representative first.
        directed = _link if self._index.matcher.checkpoint.config.symmetric else lambda a, b: (a, b)
        unsettled = list(self.members.values())
        while unsettled:
            self._progress(0, None, Message("Choosing the representatives"))
            led = [(self._typical(members), members) for members in unsettled]
            self._ask(directed(leader, place) for leader, members in led for place in members if place != leader)
            unsettled = []
            for leader, members in led:
                strays = []
                for place in (place for place in members if place != leader):
                    if self._same(link := directed(leader, place)):
                        leaders[place], probabilities[place] = leader, self._known[link]
                    else:
                        strays.append(place)
                unsettled += [strays] if strays else []
        return leaders, probabilities

    def _schedule(self, links: list[Link]) -> tuple[list[Link], list[Link]]:
        """The (host, guest) groups that can be tried at once, and the links that wait for their outcome."""
        proposals, waiting = [], []
        room: dict[int, int] = {}  # For the groups in a proposal: how many more sentences each may take meanwhile.
        for ends in dict.fromkeys(_link(self._group[a], self._group[b]) for a, b in links):
            host, guest = sorted(ends, key=lambda group: -len(self.members[group]))
            size = len(self.members[guest])
            if host == guest:
                continue
            if guest in room or room.get(host, size) < size:
                waiting.append(ends)
                continue
            # A few guests hardly change a large host, which would otherwise need a round for each.
            room[host] = room[host] - size if host in room else len(self.members[host]) // WITNESSES
            room[guest] = 0
            proposals.append((host, guest))
        return proposals, waiting

    def _trial(self, host: int, guest: int) -> list[Link]:
        """Pairs of witnesses, who are spread from each group's first members to its latest."""
        sides = [self.members[host], self.members[guest]]
        steps = range(WITNESSES)
        witnesses = [{members[(len(members) - 1) * k // (WITNESSES - 1)] for k in steps} for members in sides]
        return [_link(a, b) for a, b in product(*witnesses)]

    def _typical(self, members: list[int]) -> int:
        """The member nearest to the group's centre. Of two, the one that the list holds more often, or else first."""
        if len(members) <= 2:
            return min(members, key=lambda place: (-self._copies[place], place))
        vectors = self._index.vectors[members]
        return members[int(np.argmax(vectors @ (self._copies[members] @ vectors)))]

    def _ask(self, links: Iterable[Link]) -> None:
        for batch in chunks({link for link in links if link not in self._known}, 20_000):
            firsts = [self._index.sentences[first] for first, _ in batch]
            probabilities = self._index.judge(firsts, np.array(batch)[:, 1:])
            self._known.update(zip(batch, probabilities[:, 0].tolist(), strict=True))

    def _same(self, link: Link) -> bool:
        return self._known[link] >= self._threshold


def _link(a: int, b: int) -> Link:
    return (a, b) if a < b else (b, a)
