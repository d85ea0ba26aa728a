"""The record, the tree of records and the journal file. Knows no game."""
