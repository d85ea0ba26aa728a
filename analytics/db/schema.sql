-- Format 2 of playtests.duckdb. The comment above a table and the one after each column are
-- stored in the database, where the console shows them.

-- One session, played or simulated.
CREATE TABLE sessions (
    session_id VARCHAR, -- Open it with `takeback open`.
    game VARCHAR, -- The game's id. Your own game keeps the one under which it was first played.
    source VARCHAR, -- Who played: human, bot or mixed.
    run_id VARCHAR, -- The run that simulated it; NULL for a played session.
    players INTEGER, -- The number of seats.
    seed BIGINT, -- The seed of its luck.
    rules JSON, -- Every option's value at the start.
    rules_hash VARCHAR, -- Equal for sessions of the same game, version, code and options.
    started_at TIMESTAMP, -- When it began, in UTC.
    played_at TIMESTAMP, -- When its last event happened, in UTC.
    title VARCHAR, -- The title that somebody gave it.
    version INTEGER, -- The number that the game itself gives as its version.
    path VARCHAR, -- Where a designer's own game lay; NULL for an installed one.
    digest VARCHAR, -- A hash of a designer's own game's code.
    origin VARCHAR, -- The session that it was continued from, if any. Not the origin of events: never NATURAL JOIN the two.
    lines INTEGER, -- How many lines its tree has.
    bots VARCHAR, -- The bots that played in it, in alphabetical order.
    version_id VARCHAR -- The stored version of a designer's own game. Join versions by it and game.
);

-- One event, on any branch.
CREATE TABLE events (
    session_id VARCHAR, -- Its session.
    event_id BIGINT, -- Unique in the session, and rising along a line.
    parent_id BIGINT, -- The event before it; NULL for a first event.
    step INTEGER, -- Its place on its line, from 1.
    line INTEGER, -- The number of the line on which it was first played.
    main_line BOOLEAN, -- Whether it is on the main line. Metrics count only these.
    round INTEGER, -- The round in which it happened; 0 is the set-up.
    seat INTEGER, -- Whose event it is, from 1; NULL for the table.
    origin VARCHAR, -- What decided it: player, chance or rule.
    kind VARCHAR, -- The kind of event. fresh-luck, house-rule and over-at-set-up are Takeback's own.
    data JSON, -- Its fields, as in data->>'seat'.
    think_ms INTEGER, -- How long a person took over this move, without time away.
    controller VARCHAR, -- Who made this move: human, or bot: and a name.
    typed BOOLEAN -- Whether this roll or card was typed in from a real table.
);

-- Any other record: a rewind, a name, a promotion.
CREATE TABLE records (
    session_id VARCHAR, -- Its session.
    event_id BIGINT, -- The event that it is about; NULL for the start.
    kind VARCHAR, -- rewind, cursor, name, promote, title, seats, dice, reveal, hint, take-back, reload, note, withdraw or survey.
    data JSON, -- Its fields.
    position INTEGER, -- Its place among the session's events and records, from 1.
    made_at TIMESTAMP -- When it was made, in UTC.
);

-- How a session's main line came out.
CREATE TABLE results (
    session_id VARCHAR, -- The session.
    game VARCHAR, -- The game's id.
    ending VARCHAR, -- The game's own ending, or capped, unfinished or crashed.
    rounds INTEGER, -- The round of its last event.
    house_ruled BOOLEAN, -- An option or the version was changed in mid-game: do not pool it with its rule set.
    error VARCHAR, -- For a crashed game, what went wrong and where.
    ended BOOLEAN -- Whether the ending is the game's own.
);

-- One seat in a session.
CREATE TABLE seats (
    session_id VARCHAR, -- The session.
    seat INTEGER, -- Its number, from 1.
    name VARCHAR, -- The person's or bot's name.
    controller VARCHAR, -- human, bot: and a name, or mixed if it changed hands on the main line.
    won BOOLEAN, -- Whether it won; NULL unless the game ended.
    score DOUBLE, -- Its final score, in a game that has one.
    brought VARCHAR -- Its faction, role or deck, in a game that has them; NULL unless the game ended.
);

-- One final figure of a main line that ended or was capped.
CREATE TABLE measures (
    session_id VARCHAR, -- The session.
    name VARCHAR, -- The measure; `takeback games GAME` explains each.
    seat INTEGER, -- Whose it is; NULL for the table.
    value DOUBLE -- Its value.
);

-- One figure at the end of a round of a main line.
CREATE TABLE rounds (
    session_id VARCHAR, -- The session.
    round INTEGER, -- The round that had just ended.
    name VARCHAR, -- The figure. Higher `standing` is further ahead.
    seat INTEGER, -- Whose it is; NULL for the table.
    value DOUBLE -- Its value.
);

-- One note, as last corrected. Withdrawn notes are only in records.
CREATE TABLE notes (
    session_id VARCHAR, -- The session.
    event_id BIGINT, -- The event that it is pinned to; NULL for the start.
    author VARCHAR, -- Who wrote it.
    tag VARCHAR, -- confusing, broken, fun, slow or idea.
    text VARCHAR, -- What it says.
    made_at TIMESTAMP -- When it was last written, in UTC.
);

-- One person's answers after a game. A skipped question is NULL.
CREATE TABLE surveys (
    session_id VARCHAR, -- The session.
    author VARCHAR, -- Who answered.
    fun INTEGER, -- How much fun it was, 1 to 5.
    clarity INTEGER, -- How clear the rules were, 1 to 5.
    again INTEGER, -- How gladly they would play again, 1 to 5.
    comment VARCHAR -- What they would change.
);

-- One line of a played session's tree.
CREATE TABLE lines (
    session_id VARCHAR, -- The session.
    line INTEGER, -- Its number, in the order in which lines began.
    name VARCHAR, -- The name that somebody gave it.
    event_id BIGINT, -- Its last event.
    parent_line INTEGER, -- The line that it branches from.
    from_event_id BIGINT, -- The last event that it shares with that line.
    main_line BOOLEAN, -- Whether it is the main line.
    house_ruled BOOLEAN, -- Whether an option was changed on the way to its end.
    ending VARCHAR, -- Its ending, or unfinished.
    rounds INTEGER -- The round of its last event.
);

-- How often a move was on offer and taken: in a played main line, or in a batch of a run. Sum them.
CREATE TABLE offers (
    session_id VARCHAR, -- The played session; NULL for simulated games.
    run_id VARCHAR, -- The run; NULL for a played session.
    game VARCHAR, -- The game's id.
    rules_hash VARCHAR, -- The rule set. Moves after a house rule are left out.
    controller VARCHAR, -- Who was deciding: human, or bot: and a name.
    move VARCHAR, -- The move's kind and its words, as in 'loot wood'.
    offered BIGINT, -- At how many decisions it was allowed.
    taken BIGINT -- At how many it was made.
);

-- One simulation or experiment.
CREATE TABLE runs (
    run_id VARCHAR, -- Show it with `takeback runs RUN`.
    kind VARCHAR, -- The command, such as simulate, compare or balance; or unfinished.
    game VARCHAR, -- The game's id.
    started_at TIMESTAMP, -- When it began, in UTC.
    games INTEGER, -- How many games it played.
    stored INTEGER, -- How many of them it stored.
    command VARCHAR, -- The command that makes it again.
    version_id VARCHAR -- The version of a designer's own game that it was asked about.
);

-- One stored version of a designer's own game.
CREATE TABLE versions (
    version_id VARCHAR, -- Type GAME@ and this wherever a game goes.
    game VARCHAR, -- The game's id.
    number INTEGER, -- Its place among the game's versions, from 1.
    name VARCHAR, -- The name that somebody gave it.
    kept_at TIMESTAMP, -- When it was first stored, in UTC.
    changes VARCHAR -- What changed from the version before.
);

-- The database's format.
CREATE TABLE internal.format (
    version INTEGER -- Its number.
);

-- Each file that has been loaded, so that none is loaded twice.
CREATE TABLE internal.loaded (
    file VARCHAR, -- Its path within the data folder.
    stamp VARCHAR, -- Its size and time when it was loaded.
    fault VARCHAR -- What was wrong with it, if anything.
);

-- Each played session's journal, so that it opens even if the file is gone.
CREATE TABLE internal.packed (
    session_id VARCHAR, -- The session.
    content VARCHAR -- Its sound lines, compressed with zlib, in Base64.
);

-- A copy of each file of the versions but their art, so that a lost one can be restored.
CREATE TABLE internal.spares (
    name VARCHAR, -- The file's name.
    content VARCHAR -- Its bytes, in Base64.
);

-- What was repaired or set aside, until somebody has been told.
CREATE TABLE internal.notices (
    text VARCHAR -- The message.
);

-- Journals that a database of format 1 may hold uncompressed.
CREATE TABLE internal.journals (
    session_id VARCHAR, -- The session.
    content VARCHAR -- Its sound lines.
);
