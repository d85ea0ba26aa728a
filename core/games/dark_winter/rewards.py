"""The staged reward: supplies that arrive on set mornings."""

from .options import WinterRules


def next_reward_day(rules: WinterRules, day: int) -> int:
    """The first day from `day` on that brings a reward, or 0 if none will."""
    stage = -(-day // rules.reward_every)
    return stage * rules.reward_every if rules.staged_reward and stage <= rules.reward_count else 0
