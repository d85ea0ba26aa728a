"""Any game as a PettingZoo environment. It needs the `pettingzoo` extra.

from takeback.analytics.pettingzoo import env
table = env("mad", players=3, rules="start_gold=8")
"""

from collections import Counter
from functools import lru_cache
from random import Random
from typing import Any, ClassVar

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from takeback.analytics.simulation.jobs import Job
from takeback.core.bots.learned.encoder import Encoder
from takeback.core.bots.learned.layout import Layout, Survey
from takeback.core.bots.learned.policy import candidates
from takeback.core.contract.defaults import flattened, phrase
from takeback.core.contract.game import Game
from takeback.core.contract.options import Rules
from takeback.core.contract.prompts import TABLE, Choose, Event, Over
from takeback.core.engine.payoffs import Payoffs
from takeback.core.engine.playout import Playout
from takeback.core.engine.position import Position
from takeback.core.engine.stepping import MAX_EVENTS, Step, Stepper
from takeback.core.engine.uniform import uniform
from takeback.core.loading.rule_sets import read_spec
from takeback.core.versions import lookup
from takeback.events.errors import Refused

__all__ = ["env"]

FEATURES = 4096
SURVEY_GAMES = 40
SURVEY_ROUNDS = 40
MOST_NUMBERED = 2048
SPARE_ACTIONS = 512


def env(
    game: str, players: int | None = None, rules: str = "", render_mode: str | None = None
) -> "TakebackEnv":
    """`game` is an id or a path. `rules` is a preset, a rule file or `key=value,…`."""
    loaded = lookup.load_given(game)
    return TakebackEnv(loaded, read_spec(loaded, rules), loaded.player_count(players), render_mode)


@lru_cache(maxsize=8)
def _survey(game: Game, rules: Rules, players: int) -> tuple[Layout, dict[Event, int]]:
    """The shape of the game's views, and a number for each of its usual moves. Both come from the
    same few random games every time."""
    survey, offered = Survey(players), Counter[Event]()

    def look(rules: Any, view: Any, choice: Choose, rng: Random) -> Event:
        offered.update(choice.moves)
        if rng.random() < 0.3:
            survey.look(view, {}, ())
        return uniform(rules, view, choice, rng)

    with game.errors_located():
        for seed in range(SURVEY_GAMES):
            playout = Playout(game, rules, players, game.setup(rules, players))
            playout.run([look] * players, seed, Random(seed), min(game.max_rounds, SURVEY_ROUNDS))
    usual = sorted((move for move, _ in offered.most_common(MOST_NUMBERED)), key=repr)
    return survey.layout(), {move: number for number, move in enumerate(usual)}


class TakebackEnv(AECEnv):  # type: ignore[misc]
    """The agents are `seat_1` and so on, and each observes only its own view.

    A usual move always has the same action. A rare or typed one gets one of the spare actions at
    the end, for that turn only; `infos[agent]["moves"]` says which action is which move. The reward
    comes at the end, and is the seat's payoff.

    A game's classes may exist only where it was loaded. So a copy or a pickle holds the game's
    files, its seeds and the actions so far, and plays those again.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "takeback_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, game: Game, rules: Rules, players: int, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode, self._job = render_mode, Job.of(game, rules, players, ["random"])
        self.possible_agents = [f"seat_{seat}" for seat in range(1, players + 1)]
        self._load()
        spaces = gymnasium.spaces
        self._action_spaces = {
            agent: spaces.Discrete(self._actions) for agent in self.possible_agents
        }
        self._observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-100, 100, (FEATURES,), np.float32),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._seeds = Random()
        self._dealt_with: tuple[float, int] | None = None
        self._played: list[int | None] = []

    def _load(self) -> None:
        self.game, self.rules = self._job.load(), self._job.typed_rules
        layout, self._numbers = _survey(self.game, self.rules, len(self.possible_agents))
        self._encoder, self._actions = Encoder(layout), len(self._numbers) + SPARE_ACTIONS
        self._moves: dict[int, Event] = {}

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = {"game", "rules", "_numbers", "_encoder", "_moves", "_stepper"}
        return {name: value for name, value in vars(self).items() if name not in rebuilt}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._load()
        if self._dealt_with:
            self._deal(*self._dealt_with)
            for action in state["_played"]:
                self.step(action)

    def observation_space(self, agent: str) -> Any:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        self._deal(self._seeds.random(), self._seeds.getrandbits(62))

    def _deal(self, sampling_seed: float, seed: int) -> None:
        self._dealt_with, self._played = (sampling_seed, seed), []
        self._rng = Random(sampling_seed)
        start = Position.start(self.game, self.rules, len(self.possible_agents), seed)
        self._stepper, self._events = Stepper(start), 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self._run_on()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None or int(action) not in self._moves:
            raise Refused(
                f"Action {action} is not allowed now. The action_mask has those that are."
            )
        else:
            self._take(Step(self._moves[int(action)], "player"))
            self._run_on()
        self._played.append(None if action is None else int(action))

    def observe(self, agent: str) -> dict[str, Any]:
        seat, views = self.possible_agents.index(agent) + 1, self._encoder.views
        position, mask = self._stepper.position, np.zeros(self._actions, np.int8)
        question = position.prompt.question if isinstance(position.prompt, Choose) else ""
        features = np.zeros(FEATURES, np.float32)
        for token in self._encoder.seat(seat).encode(position.view(seat), None, question, (), -1)[
            0
        ]:
            for index in range(views.starts[token], views.starts[token + 1]):
                features[views.keys[index] % FEATURES] += views.values[index]
        mask[list(self._moves) if agent == self.agent_selection else []] = 1
        return {"observation": features.clip(-100, 100), "action_mask": mask}

    def render(self) -> str:
        """What an onlooker sees."""
        position = self._stepper.position
        return "\n".join(
            f"{k}: {v}"
            for k, v in flattened(position.view(TABLE), ["The table", *self.possible_agents])
        )

    def close(self) -> None:
        pass

    def _take(self, step: Step) -> None:
        self._stepper.take(step)
        self._events += 1

    def _run_on(self) -> None:
        while self._events < MAX_EVENTS and (step := self._stepper.forced(bot_decides=True)):
            self._take(step)
        position, prompt = self._stepper.position, self._stepper.position.prompt
        self._moves, self.infos = {}, {agent: dict[str, Any]() for agent in self.agents}
        if (
            isinstance(prompt, Choose)
            and position.round <= self.game.max_rounds
            and self._events < MAX_EVENTS
        ):
            seat, spare = prompt.seat or 1, iter(range(len(self._numbers), self._actions))
            typed = (
                candidates(self.rules, position.view(seat), prompt, self._rng, None)[0]
                if prompt.forms
                else ()
            )
            for move in dict.fromkeys([*prompt.moves, *typed]):
                if (
                    action := self._numbers[move] if move in self._numbers else next(spare, None)
                ) is not None:
                    self._moves[action] = move
            self.agent_selection = self.possible_agents[seat - 1]
            self.infos[self.agent_selection] = {
                "moves": {n: phrase(move) for n, move in self._moves.items()}
            }
            return
        over = prompt if isinstance(prompt, Over) else None
        payoffs = Payoffs(self.game, self.rules, position.players).of(over, position.state)
        self.rewards = dict(zip(self.agents, map(float, payoffs), strict=True))
        (self.terminations if over else self.truncations).update(dict.fromkeys(self.agents, True))
        self._accumulate_rewards()
