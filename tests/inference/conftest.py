import pytest

from thnet import Matcher


@pytest.fixture(scope="session")
def base(tiny_base):
    return Matcher.load(tiny_base, device="cpu")


@pytest.fixture(scope="session")
def paper(tiny_paper):
    return Matcher.load(tiny_paper, device="cpu")


@pytest.fixture(params=["base", "paper"])
def matcher(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def pairs(sample_examples):
    """Ordinary pairs, and some with the shortest and the longest sentences."""
    long = ("我昨天在银行借了两百元今天想还款" * 20)[:256]
    return [example[:2] for example in sample_examples[:80]] + [("好", "坏"), (long, "龘"), (long[::-1], long)]
