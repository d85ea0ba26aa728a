"""The log's sentences, the moves' labels and the story at the end."""

from takeback.core import Event, Label, Names, join_with_and, plural

from . import events as e
from . import wish_words
from .dice import odds
from .evening import haul, spoils
from .house import effort, prices_for
from .night import plunder
from .options import WinterRules
from .sites import harm, is_last_roll, loot_amount, sites
from .skills import extra_food, ignores_cold, repair_amount
from .state import HOUSE, NOTHING, Character, State

_NIGHTS = {
    "rioters": "rioters are at the door",
    "snowstorm": "a snowstorm",
    "debris": "debris falls",
    "peace": "all is quiet",
}
_ACTIVITIES: dict[type[Event], tuple[str, str]] = {
    e.Cook: ("Cook", "cooks"),
    e.Fire: ("Light a fire", "lights a fire"),
    e.Repair: ("Repair the house", "repairs the house"),
    e.Heal: ("Heal", "dresses a wound"),
    e.Disinfect: ("Disinfect", "scrubs the rooms"),
}


def effect(rules: WinterRules, activity: Event, worker: Character | None = None) -> str:
    """What a house activity does, in a few words."""
    match activity:
        case e.Cook():
            return f"hunger −{rules.cook_amount} at home"
        case e.Fire():
            return f"cold to {rules.fire_cold} at home"
        case e.Repair():
            return f"damage −{repair_amount(rules, worker) if worker else rules.repair_amount}"
        case e.Heal():
            return f"injury −{rules.heal_amount}" + (", all day" if rules.heal_takes_day else "")
        case e.Disinfect():
            risks = (rules.contagion_risk, rules.disinfected_risk)
            return "contagion " + " to ".join(odds(risk, rules.die_sides) for risk in risks)
    return f"dies; food +{rules.corpse_food}"


def finds(rules: WinterRules, site: str) -> str:
    return " or ".join(f"{n} {resource}" for resource, n in sites(rules)[site].yields.items())


def describe(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    for tell in (_morning, _daytime, _evening, _night, wish_words.describe):
        if told := tell(rules, view, event, names):
            return told
    return _death(view, event, names) if isinstance(event, e.Death) else None


def _morning(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Dawn(hunger):
            return f"Day {view.day} dawns" + (f": hunger +{hunger} for all" if hunger else "")
        case e.Draught(cold):
            return f"Wind blows through the damaged house: cold +{cold} for all"
        case e.Contagion(roll, hit):
            fate = _falls_ill(rules) if hit else "stays healthy"
            return f"{names[view.queue[0]]} rolls {roll} against contagion: {fate}"
        case e.Airing():
            return "The disinfectant wears off"
        case e.Dose():
            who, level = names[view.queue[0]], view.actor.illness
            return f"{who} takes {rules.dose_medicine} medicine: illness stays at {level}"
        case e.Worsen(seat):
            return f"{names[seat]} goes without medicine: illness +{rules.morning_illness}"
        case e.Wake(health, stamina):
            return _waking(view, health, stamina, names)
    return None


def _waking(view: State, health: tuple[int, ...], stamina: tuple[int, ...], names: Names) -> str:
    """Those who wake with the same health and stamina are named together."""
    alike: dict[tuple[int, int], list[str]] = {}
    for c in view.living:
        alike.setdefault((health[c.seat - 1], stamina[c.seat - 1]), []).append(names[c.seat])
    told: list[str] = []
    for (well, fresh), who in alike.items():
        if told:
            told.append(f"{join_with_and(who)} with {well} and {fresh}")
        else:
            verb = "wakes" if len(who) == 1 else "wake"
            told.append(f"{join_with_and(who)} {verb} with {well} health and {fresh} stamina")
    return "; ".join(told)


def _daytime(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    if not view.queue:
        return None
    actor = view.actor
    who = names[actor.seat]
    match event:
        case e.Stay():
            return f"{who} stays at home"
        case e.Explore(site):
            return f"{who} sets out for the {site}"
        case e.Cook() | e.Fire() | e.Repair() | e.Heal() | e.Disinfect():
            price = prices_for(rules, actor, len(view.at_home))[event]
            paid = "" if price == NOTHING else f" with {price}"
            done = _done(rules, view, event, names)
            return f"{who} {_ACTIVITIES[type(event)][1]}{paid}: {done}"
        case e.Sacrifice():
            return f"{who} chooses to die"
        case e.Rest():
            return f"{who} rests, keeping {actor.stamina} stamina"
        case e.Loot(resource):
            amount = loot_amount(rules, actor, resource)
            return f"{who} loots {resource}" if amount == 1 else f"{who} loots {amount} {resource}"
        case e.Hazard(roll, hit, site):
            return f"; rolls {roll}: {_harm(rules, site, actor) if hit else 'unharmed'}"
        case e.HeadHome():
            return f"{who} heads home with {actor.pack}"
        case e.Exposure(roll, hit):
            rolled = f"; then {roll}" if view.dice else f"; rolls {roll}"
            if not is_last_roll(rules, view):
                return rolled
            return f"{rolled}: {_falls_ill(rules) if hit else 'stays healthy'}"
    return None


def _done(rules: WinterRules, view: State, activity: Event, names: Names) -> str:
    home = view.at_home
    match activity:
        case e.Cook():
            fed = join_with_and((names[c.seat] for c in home if c.hunger), "nobody")
            return f"hunger −{rules.cook_amount} for {fed}"
        case e.Fire():
            warmed = join_with_and(
                (names[c.seat] for c in home if c.cold > rules.fire_cold), "nobody"
            )
            return f"cold drops to {rules.fire_cold} for {warmed}"
        case e.Repair():
            return f"damage −{min(view.damage, repair_amount(rules, view.actor))}"
        case e.Heal():
            return f"injury −{min(view.actor.injury, rules.heal_amount)}"
    return "the house is disinfected"


def _evening(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Dusk():
            brought = haul(event)
            return "Evening comes" + ("" if brought == NOTHING else f": the store gains {brought}")
        case e.Offer(_, resource):
            return f"; {resource}" if view.dice else f"The neighbour calls and offers {resource}"
        case e.Swap(give, take):
            return f"The table swaps {rules.swap_price} {give} for 1 {take}"
        case e.Dismiss():
            return "The neighbour goes home" + ("" if view.acted else " without a trade")
        case e.Kill(seats):
            if not seats:
                return f"The table kills the neighbour and takes {spoils(rules, view)}"
            who = join_with_and((names[seat] for seat in seats), "nobody")
            cost = _fight_cost(seats, rules.kill_stamina, rules.kill_injury)
            verb = "kills" if len(seats) == 1 else "kill"
            return f"{who} {verb} the neighbour for {spoils(rules, view)}: {cost}"
    return None


def _night(rules: WinterRules, view: State, event: Event, names: Names) -> str | None:
    match event:
        case e.Night(roll, brings):
            return f"Night falls and the die shows {roll}: {_NIGHTS[brings]}"
        case e.Defend(seats):
            who = join_with_and((names[seat] for seat in seats), "nobody")
            verb = "drives" if len(seats) == 1 else "drive"
            return f"{who} {verb} the rioters off: {_defence_cost(rules, view, seats)}"
        case e.GiveWay():
            return f"Nobody stops the rioters: they take {plunder(rules, view.store)}"
        case e.Snowstorm(damage, cold):
            return f"; damage +{damage}, and cold +{cold} for all"
        case e.Debris(injury):
            return f"; injury +{injury} for all"
        case e.DayEnd(alive):
            return f"Day {view.day} ends with {alive} alive"
    return None


def _death(view: State, event: e.Death, names: Names) -> str:
    how = "for the others" if event.cause == "sacrifice" else f"of {event.cause}"
    if event.cause == "sacrifice" and not view.living:
        how = "alone"
    told = f"{names[event.seat]} dies {how}"
    if event.place != HOUSE:
        pack = view.characters[event.seat - 1].pack
        return f"{told} at the {event.place}" + ("" if pack == NOTHING else f", losing {pack}")
    return f"{told}: food +{event.food}" if event.food else told


def _falls_ill(rules: WinterRules) -> str:
    return f"falls ill (illness {rules.infection_illness})"


def _harm(rules: WinterRules, site: str, explorer: Character) -> str:
    ailment = sites(rules)[site].ailment
    if ailment == "illness" and not explorer.illness:
        return _falls_ill(rules)
    if ailment == "cold" and ignores_cold(rules, explorer):
        return f"ignores the cold ({explorer.skill})"
    return f"{ailment} +{harm(rules, site, explorer)}"


def _fight_cost(seats: tuple[int, ...], stamina: int, injury: int) -> str:
    return f"stamina −{stamina}, injury +{injury}" + (" each" if len(seats) != 1 else "")


def _defence_cost(rules: WinterRules, view: State, seats: tuple[int, ...]) -> str:
    damage = min(rules.riot_damage, rules.max_damage - view.damage)
    return f"damage +{damage}; {_fight_cost(seats, rules.riot_stamina, rules.riot_injury)}"


def label(rules: WinterRules, view: State, move: Event, names: Names) -> Label | None:
    return (
        _table_label(rules, view, move, names)
        or _own_label(rules, view, move, names)
        or wish_words.label(rules, view, move)
    )


def _own_label(rules: WinterRules, view: State, move: Event, names: Names) -> Label | None:
    if not view.queue:
        return None
    actor = view.actor
    match move:
        case e.Dose():
            detail = f"{rules.dose_medicine} medicine: illness stays at {actor.illness}"
            return Label("Take medicine", detail)
        case e.Worsen():
            fatal = _fatal(rules, [actor.illness], rules.morning_illness)
            return Label("Go without", f"illness +{rules.morning_illness}{fatal}")
        case e.Stay():
            return Label("Stay at home", "cook, light a fire, repair, heal or disinfect")
        case e.Explore(site):
            found = finds(rules, site)
            if "food" in sites(rules)[site].yields and (extra := extra_food(rules, actor)):
                found = found.replace(" food", f" food (+{extra} once)")
            return Label(f"Go to the {site}", f"{found}; {_risk(rules, site, actor)}")
        case e.Cook() | e.Fire() | e.Repair() | e.Heal() | e.Disinfect():
            price = prices_for(rules, actor, len(view.at_home))[move]
            paid = f"{effort(rules, move)} stamina" + ("" if price == NOTHING else f", {price}")
            return Label(_ACTIVITIES[type(move)][0], f"{paid}: {effect(rules, move, actor)}")
        case e.Sacrifice():
            who = names[actor.seat]
            outcome = f"the store gains {rules.corpse_food} food"
            if len(view.living) == 1:
                outcome = "the game ends"
            question = f"{who} will die, and {outcome}. Go ahead?"
            return Label("Sacrifice", f"{who} dies; {outcome}", confirm=question)
        case e.Rest():
            return Label("Rest", f"keep {actor.stamina} stamina for the evening and the night")
        case e.Loot(resource):
            amount = loot_amount(rules, actor, resource)
            detail = f"{rules.loot_stamina} stamina; {_risk(rules, actor.place, actor)}"
            return Label(f"Loot {amount} {resource}", detail)
        case e.HeadHome():
            detail = f"keep {actor.stamina} stamina"
            if rules.trip_infection and not actor.illness:
                detail += (
                    f"; {odds(rules.trip_risk, rules.die_sides, rules.trip_rolls)} risk of illness"
                )
            return Label("Head home", detail)
    return None


def _table_label(rules: WinterRules, view: State, move: Event, names: Names) -> Label | None:
    match move:
        case e.Dismiss():
            return Label(
                "Finish trading" if view.acted else "Send him away", "he comes again tomorrow"
            )
        case e.Swap(give, take):
            detail = f"{give} −{rules.swap_price}, {take} +1"
            return Label(f"Swap {give} for {take}", detail)
        case e.Kill(()):
            return Label("Kill the neighbour", f"take {spoils(rules, view)}; no more trade")
        case e.Kill(seats):
            cost = _fight_cost(seats, rules.kill_stamina, rules.kill_injury)
            fatal = _fatal(rules, _injuries(view, seats), rules.kill_injury)
            detail = f"his offer and {rules.neighbour_food} food; {cost}{fatal}"
            return Label(f"Kill him: {_party(seats, names)}", detail)
        case e.GiveWay():
            return Label("Give way", f"lose {plunder(rules, view.store)}")
        case e.Defend(seats):
            fatal = _fatal(rules, _injuries(view, seats), rules.riot_injury)
            detail = _defence_cost(rules, view, seats) + fatal
            return Label(f"Defend: {_party(seats, names)}", detail)
    return None


def _party(seats: tuple[int, ...], names: Names) -> str:
    """Names where they fit a label, and else seat numbers."""
    named = ", ".join(names[seat] for seat in seats)
    return named if len(named) <= 14 else "seat " + "+".join(map(str, seats))


def _injuries(view: State, seats: tuple[int, ...]) -> list[int]:
    return [view.characters[seat - 1].injury for seat in seats]


def _fatal(rules: WinterRules, levels: list[int], rise: int) -> str:
    return " (fatal)" if max(levels, default=0) + rise > rules.ailment_limit else ""


def _risk(rules: WinterRules, site: str, explorer: Character) -> str:
    if site == "factory" and ignores_cold(rules, explorer):
        return "the next cold is ignored"
    at, rise = sites(rules)[site], harm(rules, site, explorer)
    fatal = _fatal(rules, [getattr(explorer, at.ailment)], rise)
    return f"{odds(at.risk, rules.die_sides)} {at.ailment} +{rise}{fatal}"


def story(rules: WinterRules, state: State, names: Names) -> list[str]:
    lasted = "has lasted" if state.living else "lasted"
    told = [f"The house {lasted} {plural(state.days, 'day')}."]
    moments = [(c.died_on, _fate(c, names)) for c in state.characters if not c.alive]
    if ill := [c for c in state.characters if c.ill_since]:
        first = min(ill, key=lambda c: c.ill_since)
        moments.insert(0, (first.ill_since, f"{names[first.seat]} was the first to fall ill"))
    if state.neighbour_died_on:
        moments.append((state.neighbour_died_on, "the neighbour was killed"))
    told += [f"On day {day}, {what}." for day, what in sorted(moments, key=lambda m: m[0])]
    defended, robbed = state.nights.count("defended"), state.nights.count("robbed")
    if defended or robbed:
        riots = plural(defended + robbed, "riot")
        told.append(f"Of {riots}, the house fought off {defended or 'none'}.")
    if not state.neighbour_died_on:
        told.append("The neighbour lives on.")
    return [
        *told,
        *wish_words.story(rules, state, names),
        f"The store {'holds' if state.living else 'was left with'} {state.store}.",
    ]


def _fate(dead: Character, names: Names) -> str:
    if dead.cause == "sacrifice":
        return f"{names[dead.seat]} chose to die"
    where = "" if dead.place == HOUSE else f" at the {dead.place}"
    return f"{names[dead.seat]} died of {dead.cause}{where}"
