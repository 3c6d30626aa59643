"""All that users store: their choices and words, saved models and jobs."""
