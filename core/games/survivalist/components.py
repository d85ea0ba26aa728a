"""What it takes to play on paper."""

from takeback.core import Card, Cards, Gauge, Gauges, Panel, Piece, Text, replace

from .board import board_of
from .cards import ACTION, DANGERS, SCRAP, ZOMBIE, card_text, full_pile
from .opening import setup
from .options import SurvivalistRules
from .panels import city
from .words import zombie_text


def components(rules: SurvivalistRules, players: int) -> list[Panel | Piece]:
    def text(card: str) -> str:
        if card in ZOMBIE:
            own, of_round = (zombie_text(rules, card, by_player) for by_player in (True, False))
            return f"**If a player turns it up:** {own}.\n**If it ends a round:** {of_round}."
        said = card_text(rules, card)
        return (
            "**Danger.** It acts at once: " + said + "."
            if card in DANGERS
            else f"{said[0].upper()}{said[1:]}."
        )

    decks = [
        Cards(
            title,
            [Card(c, text(c), count=n) for c, n in zip(deck, full_pile(rules, deck), strict=True)],
        )
        for title, deck in (("Scrap", SCRAP), ("Action", ACTION), ("Zombie", ZOMBIE))
    ]
    board, seats = board_of(rules.board), range(1, players + 1)
    setting_up = [
        f"Shuffle the three decks. Deal up to {rules.building_cards} Action cards face down beside each "
        f"building, and up to {rules.infection_cards} Zombie cards beside each Infection tile. The other "
        "Zombie cards are the pile for the end of each round.",
        f"Put {rules.zombies_per_player} zombies for each player on the map. For each, pick a number from "
        f"1 to {board.height} and a letter at random, until they give a street, a bridge or a building. A "
        f"tile holds up to {rules.stack_limit} zombies.",
        f"Each player puts a pawn on a home and a token on {rules.clock_start} of a clock. Roll "
        f"{rules.dice} six-sided dice for the order of play, and the highest goes first.",
    ]
    return [
        *decks,
        city(rules, replace(setup(rules, players), players=()), 0, ()),
        Text("Setting up", setting_up),
        Gauges("Immunity clocks", [Gauge(f"Player {seat}", 0, rules.clock_max) for seat in seats]),
        *(Piece("", f"seat{seat}", f"player {seat}", "pawn", seat, 2) for seat in seats),
        Piece("", "bad", "zombie", count=rules.zombie_pieces),
        Piece("", "warm", "Virus", "warning", count=rules.virus_limit),
        Piece("×", "dim", "closed", count=len(board.buildings)),
    ]
