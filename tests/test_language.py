"""Every string that a page can show has Chinese, and reaches the page through `t`."""

import ast
import json
import re
from pathlib import Path
from string import Formatter

import pytest

from thnet.language import LOCALES, in_language, t
from thnet.messages import Message

ROOT = Path(__file__).parents[1]
SCRIPTS = [ROOT / "app.py", *sorted((ROOT / "pages").glob("*.py"))]
SOURCES = SCRIPTS + [path for path in sorted((ROOT / "thnet").rglob("*.py")) if path.parent.name != "cli"]
UI = SCRIPTS + [path for layer in ("ui", "reports") for path in sorted((ROOT / "thnet" / layer).rglob("*.py"))]
CATALOGUES = {path.name: json.loads(path.read_bytes()) for path in sorted((LOCALES / "zh").glob("*.json"))}

# Calls whose first argument a visitor reads, and keywords that hold such text in any call.
LABELLED = set(
    """badge button caption checkbox dialog download_button error expander file_uploader form_submit_button header
    info link_button markdown menu_button metric multiselect number_input pills popover radio segmented_control
    select_slider selectbox slider spinner status subheader success tabs text text_area text_input title toast toggle
    warning write set_up section plain show_error heading paragraph Report Column TextColumn NumberColumn
    ProgressColumn upload_table switch""".split()  # noqa: SIM905
)
KEYWORDS = {"label", "help", "placeholder", "title", "alt", "caption", "xaxis_title", "yaxis_title"}
SAME_IN_CHINESE = re.compile(r"THNet|(Open)?HowNet|CSV|TSV|XLSX|JSON|HTML|PNG|SVG|AUC|ROC|CoSENT")


def calls(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            yield getattr(node.func, "id", None) or getattr(node.func, "attr", None), node


def literals(node):
    """The strings that an expression can give as they stand."""
    match node:
        case ast.Constant(value=str()):
            yield node.value
        case ast.IfExp():
            yield from [*literals(node.body), *literals(node.orelse)]
        case ast.BinOp():
            yield from [*literals(node.left), *literals(node.right)]
        case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts) | ast.List(elts=parts) | ast.Tuple(elts=parts):
            yield from (text for part in parts for text in literals(part))


def template_arguments():
    for path in SOURCES:
        for name, call in calls(ast.parse(path.read_bytes())):
            if name in ("t", "Message", "THNetError") and call.args:
                yield f"{path.relative_to(ROOT)}:{call.lineno}", call.args[0]


def templates():
    return {text: place for place, argument in template_arguments() for text in literals(argument)}


def bare_labels(source):
    for name, call in calls(ast.parse(source)):
        shown = call.args[:1] if name in LABELLED else []
        for argument in shown + [keyword.value for keyword in call.keywords if keyword.arg in KEYWORDS]:
            for text in literals(argument):
                if re.search("[A-Za-z]{3}", SAME_IN_CHINESE.sub("", re.sub(r":[\w/-]+[:\[]", "", text))):
                    yield call.lineno, text


def placeholders(template):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(template) if name is not None}


def test_every_template_has_chinese():
    known = {english for entries in CATALOGUES.values() for english in entries}
    assert [f"{place}: {text}" for text, place in templates().items() if text not in known] == []


def test_no_template_is_built_at_run_time():
    built = (ast.JoinedStr, ast.BinOp)
    assert [place for place, argument in template_arguments() if isinstance(argument, built)] == []


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_catalogue_is_chinese_with_the_same_placeholders(name):
    def is_chinese(english, chinese):
        words = SAME_IN_CHINESE.sub("", re.sub("{.*?}", "", english))
        return re.search("[\u4e00-\u9fff]", chinese) or not re.search("[A-Za-z]{3}", words)

    entries = CATALOGUES[name].items()
    assert [english for english, chinese in entries if placeholders(english) != placeholders(chinese)] == []
    assert [english for english, chinese in entries if not is_chinese(english, chinese)] == []


@pytest.mark.parametrize("name", CATALOGUES)
def test_a_catalogue_has_no_unused_entry(name):
    assert sorted(CATALOGUES[name].keys() - templates().keys()) == []


def test_catalogues_agree_on_what_they_share():
    versions = {}
    for name, entries in CATALOGUES.items():
        for english, chinese in entries.items():
            versions.setdefault(english, {})[chinese] = name
    assert {english: found for english, found in versions.items() if len(found) > 1} == {}


def test_no_label_skips_translation():
    found = [f"{path.name}:{line}: {text}" for path in UI for line, text in bare_labels(path.read_bytes())]
    assert found == []


def test_the_search_for_labels_finds_them():
    source = 'st.button("Run", help=f"Takes {n} s"); left.metric(t("Rows"), key="rows"); st.tabs([t("A"), "More"])'
    assert [text for _, text in bare_labels(source)] == ["Run", "Takes ", "More"]


def test_values_are_translated_if_messages_and_never_read_as_templates():
    message = Message("A: {text}", text=Message("B: {text}", text="{text} Same"))
    assert in_language(lambda: t(message), "zh")() == "A：B：{text} Same"
    assert t(message) == "A: B: {text} Same"


def test_no_message_names_an_option():
    """Pages show messages too. Advice for commands goes into `command_hint`."""
    assert [f"{place}: {text}" for text, place in templates().items() if "--" in text and "/ui/" not in place] == []
