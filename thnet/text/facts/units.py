"""The units that follow a number, in Chinese and in symbols, with their size in one unit of each dimension."""

from __future__ import annotations

from fractions import Fraction

from thnet.text.facts.fact import PLAIN

Sizes = dict[str, Fraction]  # By dimension. A spelling may have several: 5g is a weight or an amount of data.

COUNT = "count"
_DAY = 86_400

_MEASURES: dict[str, dict[str, float | str]] = {
    PLAIN: {"k": 1000, "w": 10_000},
    "gram": {
        **{"微克 μg ug": 1e-6, "毫克 mg": 1e-3, "克 g 公克": 1, "两": 50, "斤 市斤": 500},
        **{"公斤 千克 kg": 1000, "吨 t": 10**6},
    },
    "metre": {
        **{"纳米 nm": 1e-9, "微米 μm um": 1e-6, "毫米 mm": 1e-3, "厘米 公分 cm": 0.01, "分米": 0.1},
        **{"米 公尺 m": 1, "里 华里": 500, "公里 千米 km": 1000, "英寸 寸 吋 inch": 0.0254},
    },
    "square metre": {
        **{"平方厘米 cm2": 1e-4, "平方米 平米 平方 平 m2": 1, "亩": "2000/3", "公顷": 10**4},
        **{"平方公里 平方千米 km2": 10**6},
    },
    "litre": {"微升 μl": 1e-6, "毫升 ml cc": 1e-3, "升 公升 l": 1, "立方米 立方 m3": 1000},
    "second": {
        **{"毫秒 ms": 1e-3, "秒 秒钟 s": 1, "分钟 分 min": 60, "刻钟": 900, "小时 个小时 钟头 个钟头 个钟 h": 3600},
        **{"天 日": _DAY, "周 星期 个星期 礼拜 个礼拜": 7 * _DAY, "个月": 30 * _DAY, "年 个年头": 365 * _DAY},
    },
    "month": {"个月": 1, "个季度": 3, "年 个年头": 12},
    "watt": {"毫瓦 mW mw": 1e-3, "瓦 瓦特 w": 1, "千瓦 kw": 1000, "兆瓦 MW": 10**6},
    "watt hour": {"mWh": 1e-3, "瓦时 wh": 1, "千瓦时 kwh 度电": 1000, "兆瓦时 MWh": 10**6},
    "volt": {"毫伏 mV mv": 1e-3, "伏 伏特 v": 1, "千伏 kv": 1000, "MV": 10**6},
    "ampere": {"毫安 ma": 1e-3, "安培 a": 1},
    "ampere hour": {"毫安 毫安时 mah": 1e-3, "安时 ah": 1},
    "ohm": {"毫欧 mΩ": 1e-3, "欧 欧姆 ω": 1, "kω": 1000, "兆欧 MΩ": 10**6},
    "hertz": {"mHz": 1e-3, "赫兹 hz": 1, "khz": 1000, "兆赫 MHz mhz": 10**6, "ghz": 10**9},
    "pascal": {"mPa": 1e-3, "帕 pa": 1, "kpa": 1000, "兆帕 MPa mpa": 10**6},
    "calorie": {"卡路里": 1, "大卡 kcal": 1000},
    "byte": {"字节": 1, "KB kb": 2**10, "MB mb 兆 m": 2**20, "GB gb g 个g": 2**30, "TB tb t 个t": 2**40},
    "bit": {"Kb kb kbps": 10**3, "Mb mb mbps 兆 m": 10**6, "Gb gb gbps": 10**9},
    "share": {"% 个百分点 个点": 0.01, "‰": 1e-3, "成": 0.1},
    "yuan": {"分钱 分": 0.01, "角 毛 角钱 毛钱": 0.1, "元 块 块钱 元钱 圆 人民币 元人民币 rmb cny ¥": 1},
    "US dollar": {"美分": 0.01, "美元 美金 美刀 刀 usd $": 1},
    "celsius": {"摄氏度 °c 度 °": 1},
    "degree": {"度 °": 1},
    "age": {"岁 周岁": 1},
    "day of month": {"日 号": 1},
    COUNT: {"块": 1},
}
# Units with no exchange between them. Each is its own dimension, under its first name.
_APART = """
    欧元 欧 eur € | 英镑 镑 gbp £ | 日元 日币 日圆 jpy | 港币 港元 hkd | 韩元 韩币 | 台币 新台币 | 澳元 澳币
    加元 加币 | 卢布 | 泰铢 | 新币 新加坡元 | 华氏度 °f | 磅 lb | 盎司 oz | 英里 | 英尺 | 海里 | 加仑 | 克拉 | 分贝 db
    工作日 个工作日 | 分 | 倍 | 次 遍 回 趟 | 晚 夜 | 箱 | 盒 | 瓶 | 袋 包 | 杯 | 桶 | 罐 | 勺 | 碗 | 码
"""
_PLACES = """
    号 | 栋 幢 号楼 | 单元 | 层 楼 层楼 | 室 号房 号房间 房间 | 号线 | 路 | 排 | 座 号座 | 车厢 号车厢
    站台 号站台 | 窗口 号窗口 | 号门 | 号口 | 床 号床 | 区 | 巷 | 弄 | 年级 | 班 | 级 | 期 | 届 | 章 | 页 | 季 | 集 | 型
    类 | 代 | 世纪 | 季度
"""
# Any of these may count one thing, so they are no part of the fact.
CLASSIFIERS = frozenset("个只件张本条位名人台部辆份片粒颗支双套间家所门篇首笔项种款根头匹把架艘棵朵封场节道顿口")
# What else a unit can stand for, loosely.
LOOSE: dict[str, Sizes] = {
    "岁": {"month": Fraction(12), "second": Fraction(365 * _DAY)},
    "周岁": {"month": Fraction(12)},
    "楼": {"栋": Fraction(1)},
    "座": {"栋": Fraction(1), COUNT: Fraction(1)},
    "度": {"次": Fraction(1), COUNT: Fraction(1)},
    "次": {COUNT: Fraction(1)},
    "期": {"month": Fraction(1)},
    "mw": {"watt": Fraction(10**6)},
}


def _groups(table: str) -> list[list[str]]:
    return [group.split() for line in table.strip().splitlines() for group in line.split("|")]


def _units() -> dict[str, Sizes]:
    units: dict[str, Sizes] = {name: {COUNT: Fraction(1)} for name in CLASSIFIERS}
    for dimension, sizes in _MEASURES.items():
        for names, size in sizes.items():
            for name in names.split():
                units.setdefault(name, {})[dimension] = Fraction(str(size))
    for group in _groups(_APART) + _groups(_PLACES):
        for name in group:
            units.setdefault(name, {})[group[0]] = Fraction(1)
    return units


UNITS = _units()
PLACES = frozenset(name for names in _groups(_PLACES) for name in names)
