"""One checkpoint: its network (Fig. 1), its training history and its card."""

from __future__ import annotations

import json

import pandas as pd
import streamlit as st

from thnet.inference.checkpoint import Checkpoint
from thnet.language import current, t
from thnet.model.config import NetworkConfig
from thnet.reports.wording import task_title
from thnet.ui.display import plain
from thnet.ui.train.curves import show_curves

_TEXT, _LAYER, _KNOWLEDGE = "#eef1f6", "#d7e6fb", "#fde5cf"


def show_network(checkpoint: Checkpoint) -> None:
    config, history = checkpoint.config, checkpoint.history()
    picture, facts = st.columns([3, 2], gap="large")
    picture.graphviz_chart(diagram(config, checkpoint.segmenter), height=580)
    with facts:
        with st.container(horizontal=True, gap="medium"):
            st.metric(t("Parameters"), f"{history['parameters']:,}", width="content")
            help_text = t("How strongly shared sememes pull two words together. It is learnt in training.")
            st.metric("γ", f"{history['gamma']:.2f}", help=help_text, width="content")
            st.metric(t("Train pairs"), f"{history['pairs']:,}", width="content")
        st.markdown(
            t(
                "Each sentence is read alone. The two meet only where their words are aligned, and that is where "
                "HowNet comes in: words that share sememes, its smallest units of meaning, are drawn together."
            )
        )
        for task in config.tasks:
            st.markdown(f"**{plain(task_title(task.name))}** · {plain(task.meaning)}")


def diagram(config: NetworkConfig, segmenter: str) -> str:
    """Graphviz source. It names the paper's equations."""
    encoder = t("Pretrained Transformer") if config.pretrained else t("Transformer, trained from scratch")
    matrices = {"binary": t("1 if two words share a sememe"), "graded": t("Shared sememes, weighted by rarity")}
    composition = t("Compare aligned words, then a BiLSTM") if config.compares_words else "BiLSTM"
    nodes = {
        "p": (_TEXT, t("Sentence P"), t("cut into words by {segmenter}", segmenter=segmenter)),
        "h": (_TEXT, t("Sentence H"), t("cut into words by {segmenter}", segmenter=segmenter)),
        "encoder": (_LAYER, encoder, t("{layers} layers, shared; Eq. 1-6", layers=config.layers)),
        "m": (_KNOWLEDGE, t("HowNet matrix M; Eq. 7-8"), matrices.get(config.knowledge, t("Switched off"))),
        "e": (_LAYER, "e = P·Hᵀ/√d + γ·M", t("A score for each two words; Eq. 9")),
        "attention": (_LAYER, t("Soft attention, both ways"), t("Eq. {numbers}", numbers="10-11")),
        "lstm": (_LAYER, composition, t("Eq. {numbers}", numbers="12")),
        "pool": (_LAYER, t("Max and mean pooling"), t("Eq. {numbers}", numbers="13-14")),
        "verdict": (_TEXT, t("A classifier for each task"), t("Eq. {numbers}", numbers="15-16")),
    }
    boxes = (
        f'{name} [fillcolor="{fill}" label={json.dumps(chr(10).join(lines), ensure_ascii=False)}]'
        for name, (fill, *lines) in nodes.items()
    )
    direct = f'm -> {"lstm" if config.compares_words else "verdict"} [style=dashed color="#e07a2e"]'
    return f"""digraph {{
        graph [bgcolor=transparent ranksep=0.3 nodesep=0.4]
        node [shape=box style="rounded,filled" penwidth=0 fontname=Helvetica fontcolor="#1b2433" fontsize=15 width=3.6]
        edge [color="#8794ab" arrowsize=0.7]
        {"; ".join(boxes)}
        p, encoder, e, attention, lstm, pool, verdict [group=main]; h, m [group=side]
        {{p h}} -> {{encoder m}}; encoder -> e -> attention -> lstm -> pool -> verdict
        m -> e [color="#e07a2e"]; {direct}
    }}"""


def show_history(checkpoint: Checkpoint) -> None:
    history = checkpoint.history()
    show_curves([(checkpoint.folder.name, history["points"])], key="model")
    rows = [
        {t("Pairs"): f"{source} · {title}", t("Count"): f"{found['pairs']:,}"}
        | {t("Accuracy"): f"{found['accuracy']:.1%}", t("F1"): f"{found['f1']:.1%}"}
        for split, title in (("dev", t("Dev pairs")), ("test", t("Test pairs")))
        for source, found in history[split].items()
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)
    st.caption(t("Dev pairs chose the epoch and the calibration, so their figures run a little high."))


def show_card(checkpoint: Checkpoint) -> None:
    if current() != "en":
        st.caption(t("The card is a file in the model's folder, and is shown as it was written."))
    # A model from elsewhere must not make the browser fetch a picture.
    st.markdown(checkpoint.card().removeprefix("# Model card").replace("![", "!\N{WORD JOINER}["))
