"""The lab's experiments. Each returns a typed result."""
