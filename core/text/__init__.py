"""Small helpers for words: spelling, plurals, lists and safe display."""
