import shutil

import torch
from transformers import AutoConfig, ModernBertConfig, ModernBertModel

from thnet.model.config import Task
from thnet.training.building import build
from thnet.training.corpus import Corpus
from thnet.training.settings import Design


def test_the_first_layers_of_a_modern_bert_can_be_kept(tiny_encoder, sample_examples, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "modern")
    sizes = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 32}
    ids = {"pad_token_id": 0, "bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
    source = ModernBertModel(ModernBertConfig(vocab_size=AutoConfig.from_pretrained(folder).vocab_size, **sizes, **ids))
    source.save_pretrained(folder)
    inputs, network = build(Design(encoder=str(folder), layers=2), [Task("general")], [], seed=0)
    kept = network.encoder.transformer.layers
    assert len(kept) == 2 and torch.equal(kept[1].mlp.Wi.weight, source.layers[1].mlp.Wi.weight)
    corpus = Corpus.read(inputs, sample_examples[:3])
    assert network(corpus.lesson(corpus.batches(3)[0]).batch).logits.shape == (3, 2)
