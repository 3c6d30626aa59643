from thnet.training.examples import Example, implied_pairs, without


def made(*rows):
    return [Example(*row, "task") for row in rows]


def test_a_held_out_pair_is_removed_in_any_order_and_spelling():
    train = made(("还钱", "ＱＱ", 1), ("“qq”", "還 錢？", 0), ("还钱", "借钱", 0))
    assert without(train, made(("QQ", "还钱", 1))) == train[2:]


def test_implied_pairs_follow_the_chains_of_same():
    labelled = made(("a", "b", 1), ("b", "c", 1), ("x", "y", 1), ("a", "x", 0))
    implied = {("".join(sorted(e[:2])), e.label) for e in implied_pairs(labelled, 500, seed=0)}
    assert implied == {("ac", 1), ("ay", 0), ("bx", 0), ("by", 0), ("cx", 0), ("cy", 0)}
    assert len(implied_pairs(labelled * 5, 2, seed=0)) <= 2


def test_a_different_pair_inside_a_group_implies_nothing():
    labelled = made(("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("a", "c", 0))
    assert {example.label for example in implied_pairs(labelled, 500, seed=0)} == {1}
