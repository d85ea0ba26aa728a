-- ? Recent sessions
SELECT session_id, game, source, title, ending, rounds, lines, started_at
FROM sessions JOIN results USING (session_id, game)
ORDER BY run_id IS NOT NULL, started_at DESC, session_id
LIMIT 200;

-- ? Every line of every played session
SELECT session_id, event_id, game, line, name, main_line, house_ruled, ending, rounds
FROM lines JOIN sessions USING (session_id)
ORDER BY started_at DESC, line;

-- ? Length by rule set
-- Games that were cut off or left unfinished are counted, but not averaged.
SELECT game, rules_hash, players, source, bots,
       count(*) FILTER (ended) AS games, count(*) FILTER (NOT ended) AS not_ended,
       round(avg(rounds) FILTER (ended), 2) AS mean_rounds,
       round(stddev(rounds) FILTER (ended), 2) AS spread,
       min(session_id) AS session_id
FROM distinct_sessions JOIN results USING (session_id, game)
WHERE NOT house_ruled
GROUP BY ALL ORDER BY game, games DESC;

-- ? Endings
SELECT game, rules_hash, players, source, bots, ending, count(*) AS games,
       min(session_id) AS session_id
FROM distinct_sessions JOIN results USING (session_id, game)
WHERE NOT house_ruled
GROUP BY ALL ORDER BY game, rules_hash, source, bots, games DESC;

-- ? Wins by seat
SELECT game, rules_hash, players, source, bots, seat, count(*) AS games,
       count(*) FILTER (won) AS wins, round(100 * avg(won::INTEGER), 1) AS percent
FROM distinct_sessions JOIN results USING (session_id, game)
JOIN seats USING (session_id)
WHERE ended AND NOT house_ruled
GROUP BY ALL ORDER BY game, rules_hash, players, source, bots, seat;

-- ? Measures, people beside bots
SELECT game, name, rules_hash, players, source, bots, count(*) AS games,
       round(avg(value), 2) AS mean, min(value) AS least, max(value) AS most
FROM distinct_sessions JOIN results USING (session_id, game)
JOIN measures USING (session_id)
WHERE seat IS NULL AND ended AND NOT house_ruled
GROUP BY ALL ORDER BY game, name, rules_hash, source DESC;

-- ? Slowest decisions
-- event_id is the moment of the decision, just before the move.
SELECT session_id, parent_id AS event_id, round, seat, kind, data,
       round(think_ms / 1000, 1) AS seconds
FROM events WHERE think_ms IS NOT NULL
ORDER BY think_ms DESC LIMIT 50;

-- ? Moves never chosen
SELECT game, rules_hash, controller, move, sum(offered) AS offered
FROM distinct_offers
GROUP BY ALL HAVING sum(taken) = 0 ORDER BY offered DESC;

-- ? How often each move is taken when offered
SELECT game, rules_hash, controller, move, sum(offered) AS offered, sum(taken) AS taken,
       round(100 * sum(taken) / sum(offered), 1) AS percent
FROM distinct_offers
GROUP BY ALL ORDER BY game, rules_hash, controller, percent DESC;

-- ? Most rewound moments
-- Steps in a row count once: where a branch was then made, or else at the furthest back.
WITH steps AS (
    SELECT *, position - row_number() OVER (PARTITION BY session_id ORDER BY position) AS walk
    FROM records WHERE kind IN ('rewind', 'cursor')),
walks AS (
    SELECT session_id, arg_max(coalesce(event_id, 0), position) AS last,
           min(coalesce(event_id, 0)) FILTER (kind = 'rewind') AS furthest
    FROM steps GROUP BY session_id, walk HAVING furthest IS NOT NULL),
stops AS (
    SELECT session_id, nullif(if(EXISTS (
        FROM lines WHERE lines.session_id = walks.session_id AND line > 1
                     AND coalesce(from_event_id, 0) = last), last, furthest), 0) AS event_id
    FROM walks)
SELECT session_id, event_id, game, count(*) AS rewinds
FROM stops JOIN sessions USING (session_id)
GROUP BY ALL ORDER BY rewinds DESC, session_id, event_id LIMIT 50;

-- ? Longest and shortest games
SELECT session_id, game, rules_hash, source, ending, rounds
FROM distinct_sessions JOIN results USING (session_id, game)
WHERE ended
QUALIFY row_number() OVER (PARTITION BY game ORDER BY rounds DESC, session_id) <= 5
     OR row_number() OVER (PARTITION BY game ORDER BY rounds, session_id) <= 5
ORDER BY game, rounds DESC;

-- ? Notes
SELECT session_id, event_id, game, tag, author, text
FROM notes JOIN sessions USING (session_id)
ORDER BY made_at DESC;

-- ? Survey answers
SELECT session_id, game, rules_hash, author, fun, clarity, again, comment
FROM surveys JOIN sessions USING (session_id)
ORDER BY started_at DESC;

-- ? Games that crashed or were cut off
SELECT session_id, game, ending, rounds, seed, error
FROM results JOIN distinct_sessions USING (session_id, game)
WHERE ending IN ('crashed', 'capped')
ORDER BY ending DESC, started_at DESC LIMIT 200;
