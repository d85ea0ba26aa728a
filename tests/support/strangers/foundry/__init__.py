"""Send two workers out for wood, ore and coin, then raise one building. The most fame after six rounds wins."""

from takeback.core import kit

title = "Foundry"
players = (2, 3)

# A building gives 1.5 fame for each resource in its cost. A point of rent or output is worth 3 fame.
# For a guild, 1 stipend is 6 starting resources, which are 8 renown.
DIALS = {
    "cards.wood": -1,
    "cards.ore": -1,
    "cards.coin": -1,
    "cards.fame": 1,
    "cards.rent": 1,
    "cards.output": 1,
    "guilds.start_wood": 1,
    "guilds.start_ore": 1,
    "guilds.start_coin": 1,
    "guilds.stipend": 1,
    "guilds.renown": 1,
}
GOODS = ["wood", "ore", "coin"]


class Building(kit.Card):
    wood: int
    ore: int
    coin: int
    fame: int
    rent: int
    output: int


class Guild(kit.Card):
    start_wood: int
    start_ore: int
    start_coin: int
    stipend: int
    renown: int


class Site(kit.Card):
    wood: int
    ore: int
    coin: int
    dice: int


class Master(kit.Player):
    guild = kit.Brings("guilds")
    wood = kit.Tokens()
    ore = kit.Tokens()
    coin = kit.Tokens()
    fame = kit.Tokens()
    works = kit.Row()


class Foundry(kit.Tabletop[Master]):
    cards = kit.Sheet("buildings.csv", Building)
    guilds = kit.Sheet("guilds.csv", Guild)
    sites = kit.Sheet("sites.csv", Site)
    seat_bonus = kit.option(0, "Extra fame for seat 1", 0, 50, setup_only=True)
    spaces = kit.Spaces("sites")
    haggle = kit.Dice(6)
    deck = kit.Deck()
    plans = kit.Row()

    def setup(self):
        self.deck.add(self.cards)
        for me in self.players:
            guild = me.guild
            me.gain(
                {
                    "wood": guild.start_wood,
                    "ore": guild.start_ore,
                    "coin": guild.start_coin,
                    "fame": guild.renown,
                }
            )
        self.players[0].fame += self.seat_bonus

    def play_round(self):
        order = self.in_order(self.players[(self.round - 1) % len(self.players)])
        self.plans.fill(self.deck, 5)
        self.phase("Work")
        for me in [*order, *reversed(order)]:
            site = me.choose("Work a site", self.spaces)
            me.gain({good: getattr(site, good) for good in GOODS})
            if site.dice:
                me.coin += sum(self.haggle.roll(site.dice))
        self.phase("Building")
        for me in reversed(order):
            me.ask("Raise a building?", self.build, may_pass="Save up")
            me.coin += me.guild.stipend
            self.fire("payday", *me.works)
        if self.round == 6:
            self.finish("the fair opens")

    @kit.move(card="plans", pays=GOODS)
    def build(self, me, card):
        """Build {card}"""
        card.move(me.works)

    @kit.on("payday")
    def payday(self, card):
        card.owner.gain({"coin": card.rent, "fame": card.output})

    def score(self, me):
        stock = me.wood + me.ore + me.coin
        return (
            {"buildings": me.works.total("fame"), "trade": me.fame, "stock": stock // 2},
            stock,
            me.coin,
        )


hooks = kit.build(Foundry)
