"""An expectation again, with another bot in the place of the game's usual one."""

import re

from msgspec.structs import replace

from takeback.analytics.experiments.expectations import Expectation, Quantity
from takeback.core.bots.names import read_bot


def recast(expectation: Expectation, bot: str) -> Expectation | None:
    """`sensible:no-loot` becomes `learned:no-loot`, and other bots keep their seats. There is
    nothing to repeat if the usual bot takes no part, or if the new one is there already."""
    quantities = [each for each in (expectation.quantity, expectation.versus) if each]
    jobs = [each.job for each in quantities if each.job]
    if len(jobs) < len(quantities):
        return None
    usual = jobs[0].load().default_bot
    bases = {name.partition(":")[0] for job in jobs for name in job.bots}
    if usual not in bases or bot in bases - {usual}:
        return None

    def renamed(text: str) -> str:
        """Measures and queries name bots too, as `win:sensible` does."""
        return re.sub(rf"(?<![\w-]){re.escape(usual)}(?![\w(-])", lambda _: bot, text)

    def played(quantity: Quantity) -> Quantity:
        job = quantity.job
        assert job is not None
        game = job.load()
        bots = tuple(str(read_bot(game, renamed(name))) for name in job.bots)
        job = replace(job, bots=bots).under(job.rules)
        return Quantity(job, renamed(quantity.measure), renamed(quantity.sql))

    versus = expectation.versus and played(expectation.versus)
    return replace(expectation, quantity=played(expectation.quantity), versus=versus)
