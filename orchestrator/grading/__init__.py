"""From a submission to verdicts, and from verdicts to a score."""
