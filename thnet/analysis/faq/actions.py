"""Doing against undoing. 取消挂失 holds every word of 挂失, so no measure of likeness tells them apart."""

from __future__ import annotations

import re

from thnet.knowledge.lexicon import Lexicon

_UNDOING = "取消|撤销|撤回|解除|关闭|关掉|关了|退订|停用|停止|终止|注销|销户|删除|卸载|解绑|解挂|解冻|解约"
_UNDOES = re.compile(f"(?<!不想|不要)(?<![别被])(?:{_UNDOING})(?![不的])")  # Not 被取消, 取消不了 or 取消的订单.
_DOES = re.compile("开通|开启|打开|启用|绑定|订阅|订购|注册|开户|添加|安装|挂失|冻结|签约")
_MAY_UNDO = re.compile("[不别没错误悔关停退删消销撤解恢]|找[到回]")  # 不想要了 and 订错了 undo in other words.
_EMPTY_VERBS = {"需要", "请问", "申请", "办理", "操作", "进行", "知道", "帮忙", "要求", "希望"}
_REACH = 6  # Characters on either side of 取消 in which its object is looked for.


def opposed(first: str, second: str, lexicon: Lexicon) -> bool:
    """Whether one of two sentences, in their normal form, asks to undo what the other asks to do."""
    return _undoes(first, second, lexicon) or _undoes(second, first, lexicon)


def _undoes(undoing: str, doing: str, lexicon: Lexicon) -> bool:
    verb = _UNDOES.search(undoing)
    if not verb:
        return False
    before, after = undoing[: verb.start()], undoing[verb.end() :]
    # 退 says nothing in 申请退货 when the other sentence is 撤销退货.
    if any(cue not in before + after for cue in _MAY_UNDO.findall(doing.replace("能不能", "能"))) or verb[0] in doing:
        return False
    if _DOES.search(doing):
        return True
    # 取消预约 undoes 我要预约. But 取消订单 may well answer 订单买重了, since an order is no action.
    near = [part[k : k + 2] for part in (before[-_REACH:], after[:_REACH]) for k in range(len(part) - 1)]
    return any(word in doing and word not in _EMPTY_VERBS and _is_verb(word, lexicon) for word in near)


def _is_verb(word: str, lexicon: Lexicon) -> bool:
    return any(sense.pos.lower().startswith("v") for sense in lexicon.look_up(word).senses)
