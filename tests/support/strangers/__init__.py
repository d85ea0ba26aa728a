"""Games that the audit was not developed on, for its blind trial. Each was written by a model from the
kit's docs alone, and is meant to be fair. Its `DIALS` say which way each column makes a card stronger.

Do not tune the audit or the learner on them. One that has been used for that belongs in `flawed`.
"""

from pathlib import Path

GAMES = sorted(path.parent for path in Path(__file__).parent.glob("*/__init__.py"))
