"""The facts that a sentence states, read so that two sentences' can be compared exactly."""
