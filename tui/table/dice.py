"""Reading a roll as it is typed at a real table."""

from takeback.events.errors import Refused


class Dice:
    """The totals of a roll. Ten-sided dice show their highest as `0`, `00` or `000`."""

    def __init__(self, totals: range) -> None:
        self.totals = totals
        top = str(totals[-1])
        # A roll that must differ from earlier ones may lack its lowest few numbers.
        ten_sided = top.rstrip("0") == "1" and top != "1" and totals[0] <= 1 + totals[-1] // 20
        self.digits = len(top) - 1 if ten_sided else 0

    @property
    def hint(self) -> str:
        wording = f"{self.totals[0]} to {self.totals[-1]}"
        return f"{wording}; {'0' * self.digits} is {self.totals[-1]}" if self.digits else wording

    def is_complete(self, typed: str) -> bool:
        """Whether no further digit could belong to it."""
        return (
            len(typed) >= self.digits
            if self.digits
            else int(typed) * 10 > self.totals[-1] or typed == "0"
        )

    def read(self, typed: str) -> int:
        total = self.totals[-1] if self.digits and typed == "0" * self.digits else int(typed)
        if total not in self.totals:
            raise Refused(f"{typed} cannot come up here: it is {self.hint}.")
        return total
