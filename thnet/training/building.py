"""From a design to an untrained network with its inputs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from tokenizers import Tokenizer

from thnet.inference.catalogue import find_model
from thnet.inference.checkpoint import Checkpoint
from thnet.inference.weights import load_network
from thnet.knowledge.lexicon import Words
from thnet.knowledge.sources import load_lexicon, modern_words
from thnet.messages import THNetError
from thnet.model.config import NetworkConfig, Task
from thnet.model.inputs import Inputs
from thnet.model.network import Network
from thnet.model.vocabulary import build_vocabulary
from thnet.text.normaliser import normalise
from thnet.text.segmenter import Segmenter
from thnet.training.examples import Example
from thnet.training.settings import Design

_ON_PRETRAINED: dict[str, Any] = {"knowledge": "graded", "head": "rich", "width": 192, "lstm": 96}


def build(
    design: Design, tasks: Sequence[Task], train: Sequence[Example], *, seed: int, words: Words | None = None
) -> tuple[Inputs, Network]:
    """`train` gives the paper's Transformer its vocabulary. `words` are the user's own."""
    torch.manual_seed(seed)
    names = ("layers", "knowledge", "head", "width", "lstm", "dropout")
    chosen: dict[str, Any] = {name: value for name in names if (value := getattr(design, name)) is not None}
    chosen["tasks"] = tuple(tasks)
    if design.start_from:
        inputs, network = _from_checkpoint(design, chosen)
    else:
        lexicon = load_lexicon(design.lexicon or "default")
        extended = lexicon.with_words(words or {})
        segmenter = Segmenter(design.segmenter or "jieba", [*modern_words(), *extended.own, *extended.same_as])
        if design.encoder:
            config, tokenizer, network = _from_encoder(design.encoder, chosen)
        else:
            texts = {normalise(text) for example in train for text in example[:2]}
            cut = (word for text in texts if len(text) <= NetworkConfig.max_length for word in segmenter.cut(text))
            tokenizer = build_vocabulary(cut, min_count=design.min_count)
            config = NetworkConfig(vocabulary_size=tokenizer.get_vocab_size(), **chosen)
            network = Network(config)
        inputs = Inputs(config, segmenter, tokenizer, lexicon)
    if network.encoder.pretrained:
        network.encoder.transformer.get_input_embeddings().requires_grad_(False)
    if design.shuffle_lexicon:
        inputs = Inputs(inputs.config, inputs.segmenter, inputs.tokenizer, inputs.lexicon.shuffled(seed))
    return inputs.with_words(words) if words else inputs, network


def _from_encoder(name: str, chosen: dict[str, Any]) -> tuple[NetworkConfig, Tokenizer, Network]:
    import transformers

    transformers.logging.set_verbosity_error()  # Leaving out layers and the pooler is meant.
    transformers.logging.disable_progress_bar()
    try:
        source = transformers.AutoModel.from_pretrained(name)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError, AttributeError) as error:
        raise THNetError(
            "The encoder {name} could not be loaded. Give a BERT-like model's Hugging Face name or folder. ({cause})",
            name=name,
            cause=str(error).partition("\n")[0],
        ) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    settings = source.config
    settings.num_hidden_layers = min(chosen.get("layers", settings.num_hidden_layers), settings.num_hidden_layers)
    if getattr(settings, "layer_types", None):  # ModernBERT lists each layer's kind of attention.
        settings.layer_types = settings.layer_types[: settings.num_hidden_layers]
    config = NetworkConfig(
        vocabulary_size=settings.vocab_size,
        pretrained={key: value for key, value in json.loads(settings.to_json_string(False)).items() if key[0] != "_"},
        max_length=min(NetworkConfig.max_length, settings.max_position_embeddings - 4),
        **_ON_PRETRAINED | chosen | {"layers": settings.num_hidden_layers},
    )
    network = Network(config)
    weights = source.state_dict()
    network.encoder.transformer.load_state_dict({key: weights[key] for key in network.encoder.transformer.state_dict()})
    return config, tokenizer, network


def _from_checkpoint(design: Design, chosen: dict[str, Any]) -> tuple[Inputs, Network]:
    """The new network has the given tasks alone: the others' classifiers would not fit its changed encoder."""
    checkpoint = Checkpoint.open(find_model(design.start_from or ""))
    fixed = {"layers", "width"} if design.fresh_head else {"layers", "width", "head", "lstm"}
    if design.encoder or fixed & chosen.keys():
        raise THNetError("A model that starts from a checkpoint keeps its encoder, layers, width and head.")
    old = checkpoint.inputs(lexicon=design.lexicon)
    config = replace(checkpoint.config, **chosen)
    if not design.fresh_head:
        config = replace(config, tasks=tuple(_continued(task, old.config) for task in config.tasks))
    source, network = load_network(checkpoint), Network(config)
    if design.fresh_head:
        network.encoder = source.encoder.requires_grad_(False)
    else:
        for position, task in enumerate(config.tasks):
            if alike := checkpoint.config.task_for(task.labels, preferred=task.name):
                start = source.head.classifiers[checkpoint.config.tasks.index(alike)]
                network.head.classifiers[position].load_state_dict(start.state_dict())
        source.head.classifiers = network.head.classifiers
        network.load_state_dict(source.state_dict())
    segmenter = Segmenter(design.segmenter, old.segmenter.words) if design.segmenter else old.segmenter
    return Inputs(config, segmenter, old.tokenizer, old.lexicon), network


def _continued(task: Task, start: NetworkConfig) -> Task:
    """A task that goes on from a graded one is graded too."""
    origin = start.task_for(task.labels, preferred=task.name)
    return replace(task, graded=True) if origin and origin.graded else task
