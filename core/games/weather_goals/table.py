"""What lies on the table, the options, and the rules from the deal to the end."""

from functools import partial

from takeback.core import Happen, Prompt, Square, draw, join_with_and, kit, put

from .board import (
    LAKE,
    LARGEST_MAP,
    LARGEST_REGION,
    MASSES,
    MOUNTAIN,
    NOUNS,
    RAIN,
    SNOW,
    SUN,
    THUNDERSTORM,
    between,
    board_of,
    edge_of,
    layout_of,
    name_of,
)
from .events import Coin, GoalMet
from .goals import Goal


class Forecaster(kit.Player):
    goals: kit.Hand[Goal] = kit.Hand(quiet=True)
    drawn: kit.Hand[Goal] = kit.Hand(quiet=True)
    met: kit.Row[Goal] = kit.Row(quiet=True)

    warm = kit.Tokens(quiet=True)
    cold = kit.Tokens(quiet=True)
    lake = kit.Tokens(quiet=True)
    mountain = kit.Tokens(quiet=True)

    met_by_rivals = kit.Tokens(quiet=True)
    met_when_drawn = kit.Tokens(quiet=True)

    def holds(self, thing: str) -> int:
        return int(getattr(self, thing))

    def receive(self, thing: str, count: int) -> None:
        setattr(self, thing, self.holds(thing) + count)


class WeatherGoals(kit.Tabletop[Forecaster]):
    region_size = kit.option(
        3,
        "Squares along a region's side, which is half the board's",
        2,
        LARGEST_REGION,
        setup_only=True,
    )
    goals_dealt = kit.option(3, "Goal cards drawn at the start", 1, 6, setup_only=True)
    goals_dealt_kept = kit.option(2, "How many of those are kept", 1, 6, setup_only=True)
    goals_drawn = kit.option(2, "Goal cards drawn as a turn", 1, 6)
    goals_drawn_kept = kit.option(1, "How many of the cards drawn as a turn are kept", 1, 6)
    things_taken = kit.option(1, "Masses or landmarks of one kind taken as a turn", 1, 4)
    masses_per_turn = kit.option(2, "The most masses placed in a turn", 1, 6)
    rain_percent = kit.option(50, "The chance that the coin picks rain over a thunderstorm", 0, 100)
    mountain_edges = kit.option(1, "Rainy edges that a mountain turns to sun", 1, 4)
    unmet_penalty = kit.option(1, "Points lost for each point on a goal that was not met", 0, 3)
    cards = kit.Sheet("goals.csv", Goal)

    board = LARGEST_MAP
    deck: kit.Deck[Goal] = kit.Deck(quiet=True)
    masses = kit.Value[tuple[str, ...]]((), quiet=True)
    landmarks = kit.Value[tuple[str, ...]]((), quiet=True)
    weather = kit.Value[tuple[str, ...]]((), quiet=True)

    holding = kit.Value[str]("", quiet=True)
    """What the player has picked to place, until it is on the board."""
    peak = kit.Value[Square]((0, 0), quiet=True)
    """Where the latest mountain stands."""
    masses_placed = kit.Tokens(quiet=True)
    """In this turn."""
    scorer = kit.Value[Forecaster | None](None, quiet=True)
    """Whose goal has just been turned up."""

    coin_tosses = kit.Tokens(quiet=True)
    changes_by_lake = kit.Tokens(quiet=True)
    changes_by_mountain = kit.Tokens(quiet=True)

    def setup(self) -> None:
        layout = layout_of(self.region_size)
        self.masses = self.landmarks = ("",) * len(layout.squares)
        self.weather = ("",) * len(layout.edges)
        self.deck.add(self.cards)
        for me in self.players:
            self.then(self.offer_goals, me, self.goals_dealt, self.goals_dealt_kept)

    def turn(self, me: Forecaster) -> None:
        goals_before = len(me.goals)
        me.ask("What do you do?", self.take, self.pick, self.draw_goals, things=list(NOUNS))
        self.then(self.end_turn, me, goals_before)

    # Taking

    @kit.move(thing=list(NOUNS))
    def take(self, me: Forecaster, thing: str) -> None:
        me.receive(thing, self.things_taken)

    # Placing

    def why_not_place(self, me: Forecaster, thing: str) -> str:
        if not me.holds(thing):
            return "you hold none"
        if board_of(self, self).places_for(thing):
            return ""
        return f"there is no {'warm ' * (thing == LAKE)}mass without a landmark"

    @kit.move(
        thing=lambda things: things, unless=lambda table, me, thing: table.why_not_place(me, thing)
    )
    def pick(self, me: Forecaster, thing: str) -> None:
        self.holding = thing
        me.ask(f"Where does the {NOUNS[thing]} go?", self.place, noun=NOUNS[thing])

    @kit.move(at=lambda table: board_of(table, table).places_for(table.holding))
    def place(self, me: Forecaster, at: Square) -> None:
        """Place a {noun} on {at}"""
        board, thing = board_of(self, self), self.holding
        index, made = board.layout.squares[at], board.forecast(thing, at)
        me.receive(thing, -1)
        self.holding = ""
        self.weather = board.with_weather({edge_of(at, near): made[near] for near in made})
        for weather in (SUN, SNOW):
            if towards := [name_of(near) for near in made if made[near] == weather]:
                self.say(f"there is {weather} towards {join_with_and(towards)}")
        if thing in MASSES:
            self.masses = put(board.masses, index, thing)
            self.masses_placed += 1
            for _ in range(list(made.values()).count("")):
                self.plain(self.toss, self.tossed)
            self.then(self.offer_another_mass, me)
            return
        self.landmarks = put(board.landmarks, index, thing)
        self.changes_by_lake += len(made)
        if thing == MOUNTAIN:
            self.peak = at
            for _ in range(min(self.mountain_edges, len(board.rainy_neighbours(at)))):
                me.ask("Which rain turns to sun?", self.clear, peak_name=name_of(at))

    def toss(self) -> Prompt:
        edge = next(iter(board_of(self, self).undecided()))
        faces = {RAIN: self.rain_percent, THUNDERSTORM: 100 - self.rain_percent}
        question = f"Toss the coin for the weather {between(edge)}"
        return draw(f"coin {between(edge)}", partial(Coin, *edge), faces, question)

    def tossed(self, coin: Coin) -> None:
        self.weather = board_of(self, self).with_weather({(coin.first, coin.second): coin.weather})
        self.coin_tosses += 1

    def offer_another_mass(self, me: Forecaster) -> None:
        has_more = any(map(me.holds, MASSES)) and not all(self.masses)
        if has_more and self.masses_placed < self.masses_per_turn:
            me.ask("Another mass?", self.pick, may_pass="End your turn", things=MASSES)

    @kit.move(towards=lambda table: board_of(table, table).rainy_neighbours(table.peak))
    def clear(self, me: Forecaster, towards: Square) -> None:
        """Turn the rain between {peak_name} and {towards} to sun"""
        self.weather = board_of(self, self).with_weather({edge_of(self.peak, towards): SUN})
        self.changes_by_mountain += 1

    # Drawing goals

    @kit.move(unless=lambda table: not table.deck and "the deck is empty")
    def draw_goals(self, me: Forecaster) -> None:
        self.offer_goals(me, self.goals_drawn, self.goals_drawn_kept)

    def offer_goals(self, me: Forecaster, drawn: int, kept: int) -> None:
        kept = min(kept, drawn, len(self.deck))
        me.drawn.draw(self.deck, drawn)
        for number in range(1, kept + 1):
            me.ask("Which goal do you keep?" + f" ({number} of {kept})" * (kept > 1), self.keep)
        self.then(self.shuffle_back, me)

    @kit.move(goal="drawn", secret=True)
    def keep(self, me: Forecaster, goal: Goal) -> None:
        """Keep {goal}"""
        me.drawn.move(goal, me.goals)

    def shuffle_back(self, me: Forecaster) -> None:
        me.drawn.move_all(self.deck)

    # Scoring

    def end_turn(self, me: Forecaster, goals_before: int) -> None:
        self.masses_placed = 0
        self.reveal_next_goal(me, len(me.goals) > goals_before)

    def reveal_next_goal(self, me: Forecaster, has_drawn: bool) -> None:
        board = board_of(self, self)
        for player in (me, *me.others):
            for goal in player.goals:
                if goal.is_shown(board):
                    player.goals.move(goal, player.met)
                    player.met_by_rivals += player is not me
                    player.met_when_drawn += has_drawn
                    self.scorer = player
                    self.plain(self.announce, self.announced)
                    self.then(self.reveal_next_goal, me, has_drawn)
                    return
        if all(board.masses):
            self.finish("board-full")

    def announce(self) -> Prompt:
        assert self.scorer is not None
        goal = self.scorer.met[-1]
        return Happen(GoalMet(self.scorer.seat, str(goal), goal.points))

    def announced(self, event: GoalMet) -> None:
        self.scorer = None

    def score(self, me: Forecaster) -> float:
        """What the player would have if the game ended now."""
        return int(me.met.total("points") - self.unmet_penalty * me.goals.total("points"))
