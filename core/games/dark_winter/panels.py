"""The table as a player sees it. The panels that always show fill 78 columns by 14 rows at most."""

from takeback.core import Gauge, Line, Names, Panel, Span, Table, Text

from . import wish_panels
from .dice import faces, odds
from .house import COOK, SACRIFICE, effort, prices
from .morning import contagion_risk, stamina_for
from .night import debris_injury, night_sides
from .options import WinterRules
from .sites import sites
from .state import AILMENTS, HOUSE, NOTHING, RESOURCES, Character, State
from .words import effect, finds

NAME_WIDTH = 10
DIARY_DAYS = 8
_TONES = {"cold": "cold", "hunger": "warn", "illness": "info", "injury": "warm"}
_NIGHTS = {
    "rioters": Span("rioters", "bad"),
    "defended": Span("riot, defended", "warn"),
    "robbed": Span("riot, robbed", "bad"),
    "snowstorm": Span("snowstorm", "cold"),
    "debris": Span("debris", "warm"),
    "peace": Span("peace", "good"),
}


def panels(rules: WinterRules, view: State, seat: int, names: Names) -> list[Panel]:
    cards = wish_panels.cards(rules, view, [_name(c, names) for c in view.characters])
    store, neighbour = _store(view), _neighbour(view)
    if cards:
        # On a small screen the cards take the place of the sites, which the moves describe too.
        house = _house(rules, view, brief=True)
        middle = [cards, store, house, neighbour, Text("Sites", _sites(rules), extra=True)]
    else:
        outside = Text("Sites", [*_sites(rules), *wish_panels.reward(rules, view)])
        middle = [store, neighbour, _house(rules, view), outside]
    return [
        _survivors(rules, view, names),
        *middle,
        *wish_panels.skill_guide(rules, view),
        _outlook(rules, view, names),
        _night(rules, view),
        _activities(rules),
        _diary(view, names),
    ]


def _name(character: Character, names: Names) -> Span:
    name = names[character.seat]
    if len(name) > NAME_WIDTH:
        name = name[: NAME_WIDTH - 1] + "…"
    return Span(name, f"seat{character.seat}" if character.alive else "dim")


def _bar(value: int, most: int, room: int, tone: str) -> Line:
    """A gauge, or just its numbers under rules that would make the table too wide."""
    most = max(1, most, value)
    return Gauge("", value, most, tone) if most <= room else Span(f"{value}/{most}", tone)


def _survivors(rules: WinterRules, view: State, names: Names) -> Panel:
    limit, best = rules.ailment_limit, max(1, rules.base_health - rules.morning_hunger)
    for_all = view.dying or view.step in ("reward", "new-mission", "draught")
    acting = view.queue[0] if view.queue and not for_all else 0
    rows: list[list[Line]] = []
    for c in view.characters:
        mark = "†" if not c.alive else "●" if c.seat == acting else " "
        row: list[Line] = [(f"{mark} ", _name(c, names)), _whereabouts(view, c)]
        for ailment in AILMENTS:
            level = getattr(c, ailment)
            tone = "dim" if not c.alive else "bad" if level >= limit - 1 > 0 else _TONES[ailment]
            row.append(_bar(level, limit, 5, tone))
        if c.alive:
            row.append(_bar(c.health, best, 9, "good" if 3 * c.health > best else "bad"))
            row.append(_bar(c.stamina, stamina_for(rules, best), 5, "strong"))
        else:
            row += [Span(c.cause, "dim"), Span(f"day {c.died_on}", "dim")]
        rows.append(row)
    return Table("Survivors", ("", "where", *AILMENTS, "health", "stamina"), rows)


def _whereabouts(view: State, character: Character) -> Span:
    if not character.alive:
        place, tone = "dead", "dim"
    elif view.step == "plan" and character.seat in view.queue:
        place, tone = "undecided", "dim"
    else:
        place, tone = character.place, "" if character.place == HOUSE else "cold"
    # Padded, so that the gauges stay put as people come and go.
    return Span(place.ljust(len("supermarket")), tone)


def _store(view: State) -> Panel:
    store, packs = view.store, view.packs
    rows: list[list[Line]] = [
        [
            resource,
            Span(f"{store[resource]:>2}", "strong" if store[resource] else "dim"),
            Span(f"+{packs[resource]:<2}" if packs[resource] else "   ", "good"),
        ]
        for resource in RESOURCES
    ]
    return Table("Store", (), rows)


def _neighbour(view: State) -> Panel:
    lines: list[Line]
    if view.neighbour_died_on:
        lines = [Span("† killed", "bad"), Span(f"on day {view.neighbour_died_on}", "dim")]
    elif view.step in ("offer", "trade"):
        # Each offer lies on its resource's row of the store.
        offer = view.offer
        lines = [Span(f"has {offer[r]} {r}", "good" if offer[r] else "dim") for r in RESOURCES]
    else:
        lines = [Span("calls to trade", "dim"), Span("each evening", "dim")]
    return Text("Neighbour", lines)


def _house(rules: WinterRules, view: State, brief: bool = False) -> Panel:
    lines: list[Line] = [
        Gauge("damage", view.damage, rules.max_damage, "bad")
        if rules.max_damage <= 5
        else f"damage {view.damage}/{rules.max_damage}",
        Span("disinfected", "good") if view.disinfected else Span("not disinfected", "dim"),
    ]
    if view.nights and not brief:
        when = "tonight" if len(view.nights) == view.day else "last night"
        lines += [Span(f"{when}:", "dim"), _NIGHTS[view.nights[-1]]]
    return Text("House", lines)


def _sites(rules: WinterRules) -> list[Line]:
    harms = {
        "cold": f"cold +{rules.factory_cold}",
        "injury": f"injury +{rules.supermarket_injury}",
        "illness": "illness",
    }
    lines: list[Line] = []
    for name, site in sites(rules).items():
        danger = f"{faces(site.risk, rules.die_sides)}: {harms[site.ailment]}"
        lines.append(
            (Span(f"{name.capitalize():<12}", "strong"), Span(danger, _TONES[site.ailment]))
        )
        lines.append(f"  {finds(rules, name)}")
    return lines


def _outlook(rules: WinterRules, view: State, names: Names) -> Panel:
    rows: list[list[Line]] = []
    for c in view.living:
        levels = {
            "hunger": c.hunger + rules.morning_hunger,
            "cold": c.cold + view.damage * rules.cold_per_damage,
            "illness": c.illness and c.illness + rules.morning_illness,
        }
        health = rules.base_health - c.injury - sum(levels.values())
        fatal = [ailment for ailment, level in levels.items() if level > rules.ailment_limit]
        if fatal or health <= 0:
            fate = Span(f"dies of {fatal[0] if fatal else 'exhaustion'}", "bad")
        else:
            fate = Span(f"health {health}, stamina {stamina_for(rules, health)}")
        rows.append([_name(c, names), fate, Span("" if c.pack == NOTHING else f"has {c.pack}")])
    return Table("Next morning, if nothing is done", (), rows or [["nobody wakes"]], extra=True)


def _night(rules: WinterRules, view: State) -> Panel:
    sides, die = night_sides(rules), rules.die_sides
    one = odds(1, sides)
    share = "half" if rules.riot_divisor == 2 else f"all but 1/{rules.riot_divisor} of"
    rows: list[list[Line]] = [
        [_NIGHTS["rioters"], one, f"{rules.riot_defenders} defend, or lose {share} the store"],
        [_NIGHTS["snowstorm"], one, f"damage +{rules.storm_damage}, cold +{rules.storm_cold}"],
        [_NIGHTS["debris"], one, f"injury +{debris_injury(rules, view.damage)} for all"],
        [_NIGHTS["peace"], odds(rules.peaceful_nights, sides), ""],
        [Span("contagion", "info"), odds(contagion_risk(rules, view), die), "from each who is ill"],
    ]
    if rules.trip_infection:
        trip = odds(rules.trip_risk, die, rules.trip_rolls)
        rows.append([Span("infection", "info"), trip, "at the end of any trip"])
    return Table("Odds for the night, and of illness", (), rows, extra=True)


def _activities(rules: WinterRules) -> Panel:
    rows: list[list[Line]] = []
    for activity, price in prices(rules, 1).items():
        cost = str(price).replace(" food", " food each") if activity is COOK else str(price)
        if effort(rules, activity) != rules.activity_stamina:
            cost += f", {effort(rules, activity)} stamina"
        does = Span(effect(rules, activity), "dim" if activity is SACRIFICE else "")
        name = Span(type(activity).__name__, "strong")
        rows.append([name, cost, does])
    return Table(f"At home, for {rules.activity_stamina} stamina each", (), rows, extra=True)


def _diary(view: State, names: Names) -> Panel:
    rows: list[list[Line]] = []
    for day in range(max(1, view.day - DIARY_DAYS + 1), view.day + 1):
        news = [f"{_name(c, names).text} ill" for c in view.characters if c.ill_since == day]
        news += [f"† {_name(c, names).text}" for c in view.characters if c.died_on == day]
        if view.neighbour_died_on == day:
            news.append("† neighbour")
        night = _NIGHTS[view.nights[day - 1]] if day <= len(view.nights) else Span("·", "dim")
        rows.append([f"{day:>3}", night, ", ".join(news)])
    return Table("Diary", ("day", "night", ""), rows, extra=True)
