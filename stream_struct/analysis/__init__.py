"""What is measured: the timeline of a stream, growth, scores, cost, and the figures."""
