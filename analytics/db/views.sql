-- A session that goes on from another is a copy with the same past. Of such a family, the first
-- that was finished counts, or else the latest.
CREATE OR REPLACE VIEW internal.families AS
WITH RECURSIVE played AS (FROM main.sessions WHERE run_id IS NULL),
kin(session_id, root) AS (
    SELECT session_id, session_id FROM played
    WHERE origin IS NULL OR origin NOT IN (SELECT session_id FROM played)
    UNION ALL SELECT played.session_id, root FROM played JOIN kin ON origin = kin.session_id)
SELECT session_id, root, first(session_id) OVER (PARTITION BY root
           ORDER BY ended DESC, epoch_ms(started_at) * if(ended, 1, -1), session_id) AS counts_as
FROM kin JOIN played USING (session_id) JOIN main.results USING (session_id);
COMMENT ON VIEW internal.families IS 'Each played session, with the one of its copies that counts.';

-- A simulated game that another run has played too, or a played session that a copy or its original stands for.
CREATE OR REPLACE VIEW repeats AS
WITH again AS (
    SELECT session_id, run_id, rules_hash, seed, players, started_at
    FROM main.sessions WHERE run_id IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY seed, rules_hash) > 1),
sizes AS (SELECT run_id, count(*) AS size FROM main.sessions GROUP BY run_id),
seated AS (
    SELECT session_id, string_agg(controller, ',' ORDER BY seat) AS seating
    FROM main.seats SEMI JOIN again USING (session_id) GROUP BY session_id),
played AS (
    SELECT session_id, bit_xor(hash(step, kind, data)) AS course
    FROM main.events SEMI JOIN again USING (session_id) GROUP BY session_id)
SELECT session_id, -- The repeat.
       first(session_id) OVER (PARTITION BY seed, rules_hash, seating, ending, course ORDER BY size DESC, started_at, session_id) AS repeat_of -- The game that it repeats, which is the one in the largest run, or the first of the copies to be finished.
FROM again JOIN seated USING (session_id) JOIN main.results USING (session_id) JOIN sizes USING (run_id)
LEFT JOIN played USING (session_id)
QUALIFY repeat_of <> session_id
UNION ALL SELECT session_id, counts_as FROM internal.families WHERE counts_as <> session_id;

-- The sessions without the repeats. Count from here.
CREATE OR REPLACE VIEW distinct_sessions AS
SELECT * FROM main.sessions ANTI JOIN repeats USING (session_id);

-- The offers without those of repeats, and of runs that only repeat another.
CREATE OR REPLACE VIEW distinct_offers AS
SELECT * FROM main.offers 
WHERE session_id IN (SELECT counts_as FROM internal.families) OR run_id IN (SELECT run_id FROM distinct_sessions);

-- Each event beside its session's columns, without repeats. origin is the event's.
CREATE OR REPLACE VIEW session_events AS
SELECT e.*, s.* EXCLUDE (session_id, origin), s.origin AS continued_from -- The session that its session was continued from.
FROM main.events e JOIN distinct_sessions s USING (session_id);

-- One card of a sheet, under each rule set that has been played. Join it by rules_hash.
CREATE OR REPLACE VIEW cards AS
WITH cells AS (
    SELECT game, rules_hash, cell.value, regexp_extract(cell.key, '^([^.]+)\.(.+)\.([^.]+)$', ['sheet', 'card', 'heading']) AS place
    FROM (SELECT game, rules_hash, any_value(rules) AS rules FROM main.sessions GROUP BY ALL), json_each(rules) AS cell
    WHERE contains(cell.key, '.'))
SELECT game, rules_hash,
       place.sheet AS sheet, -- The option that holds its sheet, usually cards.
       place.card AS name, -- The card's name, as events have it.
       TRY_CAST(any_value(value) FILTER (place.heading = 'copies') AS INTEGER) AS copies, -- How many there are of it, unless that depends on the players.
       TRY_CAST(any_value(value) FILTER (place.heading = 'cost') AS DOUBLE) AS cost, -- Its cost, if the sheet has such a column.
       json_group_object(place.heading, value) AS data -- All its cells, as in data->>'effect'.
FROM cells GROUP BY ALL;
