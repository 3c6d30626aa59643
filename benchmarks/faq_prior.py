"""Fit the weights that an FAQ's calibration starts from: `python -m benchmarks.faq_prior DATA`.

It prints `PRIOR` for thnet/analysis/faq/calibration.py. The FAQs are drawn from the half of the LCQMC and BQ dev sets
that `benchmarks.retrieval` does not report, and from the model-labelled FAQs in `--written`, which should be ones that
the model was not trained on. Those are used twice: as written, and with each block of related entries as one broad
intent. The sets that `benchmarks.faq` measures play no part.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.retrieval import Labelled
from recipes.public import public_file
from thnet.analysis.faq.calibration import OUTSIDE_SHARE, PRIOR
from thnet.analysis.faq.evidence import Evidence, Learnt, gather_evidence
from thnet.analysis.faq.phrasings import EncodedPhrasings, Phrasings, WordVectors, encode_questions
from thnet.analysis.faq.trials import OUTSIDE
from thnet.analysis.retrieval import for_matching
from thnet.analysis.shortlist import quiet
from thnet.inference.encoded import Encoded
from thnet.inference.matcher import Matcher

# Entries, and phrasings of each.
SHAPES = [(1_000, 1), (1_000, 3), (30, 1), (30, 2), (30, 5), (30, 20), (8, 1), (8, 3), (3, 1), (3, 3), (1, 1), (1, 3)]
QUESTIONS = 200  # With an entry, for each FAQ.

Meanings = list[list[str]]  # Each with its phrasings.


def read_sources(data: Path, written: list[Path]) -> list[Meanings]:
    sources = [Labelled.read(public_file(data, name, "dev")).tuning_meanings() for name in ("lcqmc", "bq")]
    broad: Meanings = []
    for path in written:
        blocks = [block.splitlines() for block in path.read_text(encoding="utf-8").strip().split("\n\n")]
        sources.append([line.split(" = ") for block in blocks for line in block])
        broad += [[text for line in block for text in line.split(" = ")] for block in blocks]
    sources += [broad] if broad else []
    return sources


def try_faq(
    matcher: Matcher, meanings: Meanings, strangers: list[str], shape: tuple[int, int], chance: random.Random
) -> tuple[Evidence, np.ndarray, np.ndarray]:
    """An FAQ of this shape is asked other phrasings of its entries, meanings that it lacks, and another field's."""
    shuffled = [chance.sample(texts, len(texts)) for texts in chance.sample(meanings, len(meanings)) if len(texts) > 1]
    size = min(shape[0], len(shuffled) * 3 // 4)
    entries = [texts[: min(shape[1], len(texts) - 1)] for texts in shuffled[:size]]
    inside = [(text, k) for k, entry in enumerate(entries) for text in shuffled[k][len(entry) :][:20]][:QUESTIONS]
    lacking = [(text, OUTSIDE) for texts in shuffled[size:] for text in texts[:6]][: QUESTIONS // 4]
    foreign = [(text, OUTSIDE) for text in chance.sample(strangers, 20)]
    # The smaller an FAQ, the more of what it is asked has nothing to do with it.
    shares = [(inside, 1 - OUTSIDE_SHARE), (lacking, OUTSIDE_SHARE), (foreign, 1 / size)]
    weights = np.array([share / len(asked) for asked, share in shares for _ in asked])
    texts, right = zip(*inside, *lacking, *foreign, strict=True)
    read = Phrasings.read(matcher, entries, [""] * size)
    phrasings = EncodedPhrasings(matcher, read, WordVectors.encode(matcher, read.written, quiet))
    queries = [query for query in encode_questions(matcher, texts) if isinstance(query, Encoded)]
    evidence = gather_evidence(queries, phrasings, Learnt.fit(phrasings, np.arange(len(read.texts))))
    return evidence, np.array(right), weights / weights.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--written", type=Path, nargs="*", default=[], help="files with an entry's phrasings a line")
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    matcher, chance = for_matching(Matcher.load(args.model)), random.Random(100)
    sources, tried = read_sources(args.data, args.written), []
    for meanings in sources:
        strangers = [texts[0] for other in sources if other is not meanings for texts in other[:30]]
        tried += [try_faq(matcher, meanings, strangers, shape, chance) for shape in SHAPES]
    evidence, right, weights = zip(*tried, strict=True)
    weight = 1_000  # So much that the start plays no part.
    prior = PRIOR.adapted(Evidence.join(evidence), np.concatenate(right), weight * np.concatenate(weights))
    print(f"ranking={prior.ranking.round(2).tolist()}, gate={prior.gate.round(2).tolist()}")


if __name__ == "__main__":
    main()
