"""Many visitors on the real server. Each speaks the page's protocol, as two cores cannot run 20 browsers at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from thnet import Matcher
from thnet.reports.pair.verdict import summary
from thnet.reports.pair.view import JudgedPair
from thnet.ui import visitor
from thnet.workspace.visitors import Choices, OwnWords

VISITORS, TURNS = 20, 3
CHOICES = [("base", "general"), ("base", "banking"), ("base", "entailment"), ("paper", "banking")]
WORDS = [{}, {"闪电借": [["借入", "货币"]]}, {"闪电借": [["食品"]]}]


def run_page(socket, typed):
    """Every element that the page draws with these texts in its boxes."""
    request = BackMsg()
    request.rerun_script.SetInParent()
    for box, text in typed:
        request.rerun_script.widget_states.widgets.add(id=box, string_value=text)
    socket.send(request.SerializeToString())
    elements = []
    while (message := ForwardMsg.FromString(socket.recv(timeout=120))).WhichOneof("type") != "script_finished":
        elements.append(message.delta.new_element)
    return elements


def test_20_visitors_at_once_each_get_the_scores_of_their_own_model_and_words(server, server_data, sample_examples):
    together = threading.Barrier(VISITORS, timeout=120)

    def pairs_of(number):
        return [(f"闪电借{example.first}", example.second) for example in sample_examples[number // 2 :][:TURNS]]

    def browse(number):
        (model, task), identity = CHOICES[number % len(CHOICES)], f"{number:032x}"
        folder = server_data / "visitors" / identity
        Choices(model=model, task=task).save(folder / "choices.json")
        OwnWords(words=WORDS[number % len(WORDS)]).save(folder / "words.json")
        cookie = {"Cookie": f"{visitor.COOKIE}={identity}"}
        address = f"{server.replace('http', 'ws')}/_stcore/stream"
        with connect(address, additional_headers=cookie, proxy=None, max_size=None) as socket:
            together.wait()
            boxes = [element.text_input.id for element in run_page(socket, []) if element.HasField("text_input")]
            together.wait()
            pages = [run_page(socket, zip(boxes, pair, strict=True)) for pair in pairs_of(number)]
        assert not [e for page in pages for e in page if e.HasField("alert") or e.HasField("exception")]
        return [e.html.body for page in pages for e in page if e.html.body.startswith('<div class="th-summary ')]

    with ThreadPoolExecutor(VISITORS) as pool:
        seen = list(pool.map(browse, range(VISITORS)))
    models = {name: Matcher.load(name) for name in ("base", "paper")}
    for number, summaries in enumerate(seen):
        model, task = CHOICES[number % len(CHOICES)]
        alone = models[model].with_task(task).with_words(WORDS[number % len(WORDS)])
        assert summaries == [summary(JudgedPair.of(alone, *pair)) for pair in pairs_of(number)]
