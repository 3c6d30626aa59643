"""Two independent clauses in either order, against the same clauses with their facts traded or changed."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from recipes.base.finishing.written import Block

# Subjects, then what is said of each; _ stands for a number.
_FAMILIES = (
    ("小王 老李 姐姐 弟弟 张经理 刘老师", "今年_岁|考了_分|出了_元|买了_本书|住在_楼|请了_天假"),
    ("苹果 大米 牛肉 鸡蛋 白菜 茶叶", "买了_斤|每斤_元|还剩_箱|涨了_%"),
    ("定金 运费 房租 押金 水电费 手续费", "_元|是_块|收_元|退了_元"),
    ("北京 成都 总部 一车间 东区 分店", "有_人|来了_辆车|最高_度|卖出_台"),
    ("上午 下午 周一 周末 去年 今年", "跑了_公里|接了_单|用了_度电|吃_片"),
    ("长 宽 高", "_厘米|是_米"),
)
_COMMAS = ("，", "，", "；", "。")


def traded_facts(rng: Random) -> Block:
    subjects, sayings = rng.choice(_FAMILIES)
    said = rng.choices(sayings.split("|"), k=2) if rng.random() < 0.5 else [rng.choice(sayings.split("|"))] * 2
    frames = [subject + saying for subject, saying in zip(rng.sample(subjects.split(), 2), said, strict=True)]
    numbers = rng.sample(range(2, rng.choice((10, 100))), 2)
    block = []
    for order in (numbers, numbers[::-1]):
        one, other = (frame.replace("_", str(number)) for frame, number in zip(frames, order, strict=True))
        block.append(rng.sample([f"{one}，{other}", f"{other}，{one}"], 2))
    return block


def joined_blocks(blocks: Sequence[Block], rng: Random) -> Block:
    """Two meanings of one block, each joined to the same further clause, before or after it."""
    further, comma = rng.choice(rng.choice(blocks)), rng.choice(_COMMAS)

    def joined(line: list[str]) -> list[str]:
        reworded = rng.random() < 0.6
        sides = [[rng.choice(part) if reworded else part[0] for part in (line, further)] for _ in range(2)]
        if not reworded or rng.random() < 0.5:
            sides[rng.randrange(2)].reverse()
        return [comma.join(clause.rstrip("。？！") for clause in side) for side in sides]

    return [joined(line) for line in rng.choice(blocks)[:2]]
