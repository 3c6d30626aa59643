from hypothesis import given, settings
from hypothesis import strategies as st

from thnet.reports.pair.blocks import Block, arrange


def test_swapped_words_share_a_block_and_the_rest_stand_alone():
    blocks = arrange([1] * 5, [1] * 4, [(0, 2), (1, 1), (2, 0), (4, 3)], widest=3)
    assert blocks == [
        Block(range(3), range(3), [(0, 2), (1, 1), (2, 0)]),
        Block(range(3, 4), range(0), []),
        Block(range(4, 5), range(3, 4), [(4, 3)]),
    ]


def test_a_word_that_moved_far_loses_its_join_and_no_other_does():
    kept = [(i + 1, i) for i in range(9)]
    blocks = arrange([1] * 10, [1] * 10, [(0, 9), *kept], widest=5)
    assert [join for block in blocks for join in block.joins] == kept


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.permutations(range(12)), st.permutations(range(15)), st.integers(0, 12), st.integers(1, 15))
def test_every_piece_stands_once_in_order_and_no_join_leaves_its_block(tops, bottoms, count, widest):
    joins = list(zip(tops[:count], bottoms[:count], strict=True))
    blocks = arrange([1] * 12, [1] * 15, joins, widest=widest)
    assert [i for block in blocks for i in block.top] == list(range(12))
    assert [j for block in blocks for j in block.bottom] == list(range(15))
    for block in blocks:
        assert max(len(block.top), len(block.bottom)) <= widest
        assert all(i in block.top and j in block.bottom and (i, j) in joins for i, j in block.joins)
    assert widest < 15 or sum(len(block.joins) for block in blocks) == count
