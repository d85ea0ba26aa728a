"""Kuhn poker (Harold Kuhn, 1950): three cards, one bet. Its equilibrium is known exactly."""

from takeback.core import Choose, Event, Frozen, Over, draw, replace

score_unit = "chips"
CARDS = ("jack", "queen", "king")


class Dealt(Event):
    card: str | None


class Act(Event):
    how: str


class State(Frozen):
    cards: tuple = ()
    acts: tuple = ()


def setup(rules, players):
    return State()


def prompt(rules, state):
    cards, acts = state.cards, state.acts
    if len(cards) < 2:
        return draw("deal", Dealt, [c for c in CARDS if c not in cards], seat=len(cards) + 1)
    if "fold" in acts or "call" in acts or acts == ("check", "check"):
        higher = 1 if CARDS.index(cards[0]) > CARDS.index(cards[1]) else 2
        winner = len(acts) % 2 + 1 if "fold" in acts else higher
        pot = 2 if "call" in acts else 1
        return Over("shown", [winner], [pot, -pot] if winner == 1 else [-pot, pot])
    hows = ("fold", "call") if "bet" in acts else ("check", "bet")
    return Choose(len(acts) % 2 + 1, [Act(how) for how in hows])


def reduce(rules, state, event):
    if isinstance(event, Dealt):
        return replace(state, cards=(*state.cards, event.card))
    return replace(state, acts=(*state.acts, event.how))


def view(rules, state, seat):
    return replace(
        state, cards=tuple(c if n == seat else None for n, c in enumerate(state.cards, 1))
    )


def seen(rules, state, event, seat):
    return Dealt(None) if isinstance(event, Dealt) and seat != len(state.cards) + 1 else event


def imagine(rules, known, seat, rng):
    rest = rng.sample([c for c in CARDS if c not in known.cards], known.cards.count(None))
    return replace(known, cards=tuple(card or rest.pop() for card in known.cards))
