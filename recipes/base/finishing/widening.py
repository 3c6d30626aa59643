"""The starting network, with room for what the finishing run adds: tasks, tokens and the cosine."""

from __future__ import annotations

import json
from dataclasses import replace

import regex
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from recipes.base.contrasts.dictionary import tagged_words
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.model.config import Task
from thnet.model.inputs import Inputs
from thnet.model.network import Network
from thnet.text.normaliser import normalise

# Each new task, and the task whose classifier it starts from.
NEW_TASKS = {Task("intent"): "general", Task("similarity", graded=True): "general"}
_EMBEDDINGS = "encoder.transformer.embeddings.word_embeddings.weight"


def widen(start: Checkpoint) -> tuple[Inputs, Network]:
    """On text that `start` can spell, the new network's logits are those of `start` after its calibration."""
    old, weights = start.inputs(), load_network(start).state_dict()
    tokenizer = with_rare_characters(old.tokenizer)
    weights[_EMBEDDINGS] = _with_new_rows(weights[_EMBEDDINGS], tokenizer.get_vocab_size())

    origins = [*start.config.tasks, *map(start.task, NEW_TASKS.values())]
    classifiers = [_classifier(weights, start.config.tasks.index(origin), origin) for origin in origins]
    for position, classifier in enumerate(classifiers):
        weights |= {f"head.classifiers.{position}.{name}": weight for name, weight in classifier.items()}

    kept = [Task(task.name, task.labels, exact_facts=task.name == "general") for task in start.config.tasks]
    config = replace(
        start.config,
        tasks=(*kept, *NEW_TASKS),
        vocabulary_size=tokenizer.get_vocab_size(),
        pretrained=dict(start.config.pretrained or {}, vocab_size=tokenizer.get_vocab_size()),
        reads_cosine=True,
    )
    network = Network(config)
    network.load_state_dict(weights)
    return Inputs(config, old.segmenter, tokenizer, old.lexicon), network


def with_rare_characters(tokenizer: Tokenizer) -> Tokenizer:
    """Adds a token for each emoji and each character of jieba's dictionary that has none."""
    stored = json.loads(tokenizer.to_str())
    emoji = regex.findall(r"\p{Emoji_Presentation}", "".join(map(chr, range(0x2300, 0x1FB00))))
    characters = {*"".join(tagged_words()), *emoji} - tokenizer.get_vocab().keys()
    lowest = min(score for _, score in stored["model"]["vocab"])
    stored["model"]["vocab"] += [[one, lowest] for one in sorted(characters) if normalise(one) == one]
    return Tokenizer.from_str(json.dumps(stored))


def _with_new_rows(embeddings: Tensor, size: int) -> Tensor:
    """Random vectors with the spread of the last tokens, which are rare characters. They tell the new ones apart."""
    rare = embeddings[-len(embeddings) // 20 :]
    noise = torch.randn(size - len(embeddings), embeddings.shape[1], generator=torch.Generator().manual_seed(0))
    return torch.cat([embeddings, rare.mean(0) + rare.std(0) * noise])


def _classifier(weights: dict[str, Tensor], position: int, task: Task) -> dict[str, Tensor]:
    """A task's classifier with its calibration built in, and a weight of 0 for the cosine."""
    prefix = f"head.classifiers.{position}."
    return {
        "1.weight": functional.pad(weights[prefix + "1.weight"], (0, 1)),
        "1.bias": weights[prefix + "1.bias"],
        "4.weight": task.scale * weights[prefix + "4.weight"],
        "4.bias": task.scale * weights[prefix + "4.bias"] + torch.tensor(task.bias or 0.0),
    }
