"""Many games side by side."""

from takeback.core.engine.in_step import in_step, together


def test_questions_are_answered_together_and_results_keep_their_order():
    sizes = []

    def squares(numbers):
        sizes.append(len(numbers))
        return [number**2 for number in numbers]

    def play(length):
        return sum(together(squares, step) for step in range(length))

    assert list(in_step(play, [4, 0, 3, 2])) == [1 + 4 + 9, 0, 1 + 4, 1]
    assert sizes == [3, 3, 2, 1]
    assert play(3) == 5


def test_games_that_are_under_way_are_unwound_when_nobody_wants_them():
    ended = []

    def play(length):
        try:
            return [together(list, step) for step in range(length)]
        finally:
            ended.append(length)

    games = in_step(play, [1, 5, 9])
    assert next(games) == [0]
    games.close()
    assert sorted(ended) == [1, 5, 9]
