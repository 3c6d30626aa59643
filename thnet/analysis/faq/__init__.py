"""Learning from an FAQ, measuring it and checking it. `thnet.analysis.retrieval.Faq` is the way in."""
