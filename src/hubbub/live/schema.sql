-- Format 1. Times are since 1970, in UTC: microseconds in `posts`, and seconds everywhere else.

CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- In order of arrival. An edit keeps it.
    key TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    model TEXT NOT NULL,  -- The name and fingerprint of the model that made the labels.
    waiting INTEGER,  -- 1 until the watcher's own model has replaced the labels.
    sentiment TEXT, kind TEXT, reason TEXT,
    topics TEXT,  -- The names of those it mentions, each between line feeds.
    text TEXT, id TEXT, lang TEXT, skipped TEXT,
    p_negative REAL, p_neutral REAL, p_positive REAL, p_opinion REAL,
    author TEXT, author_bio TEXT, author_followers INTEGER,
    thread_id TEXT, thread_created_at INTEGER, thread_title TEXT, parent_id TEXT,
    is_repost INTEGER, likes INTEGER, reposts INTEGER, url TEXT,
    corrected TEXT, corrected_kind TEXT, checked TEXT,  -- A person's labels.
    own_columns TEXT  -- Whatever else the post came with, as a JSON object.
);
CREATE INDEX posts_by_time ON posts (created_at);
CREATE INDEX posts_by_thread ON posts (thread_id, created_at) WHERE thread_id IS NOT NULL;
CREATE INDEX posts_waiting ON posts (number) WHERE waiting;
CREATE INDEX posts_reviewed ON posts (number) WHERE corrected IS NOT NULL;

-- Counts for periods of several sizes. A missing label is ''.
CREATE TABLE totals (
    size INTEGER, start INTEGER, sentiment TEXT, kind TEXT, reason TEXT, topics TEXT,
    source TEXT, model TEXT, waiting INTEGER, posts INTEGER NOT NULL,
    PRIMARY KEY (size, start, sentiment, kind, reason, topics, source, model, waiting)
) WITHOUT ROWID;

-- What a forecast needs to know of a thread's labelled comments, summed every five seconds.
CREATE TABLE thread_sums (
    thread_id TEXT, start INTEGER, model TEXT, comments INTEGER NOT NULL,
    positive REAL, negative REAL, positive_squared REAL, negative_squared REAL, gap_squared REAL,
    length REAL, positive_by_length REAL, negative_by_length REAL,
    PRIMARY KEY (thread_id, start, model)
) WITHOUT ROWID;

CREATE TABLE threads (
    thread_id TEXT PRIMARY KEY, comments INTEGER NOT NULL, latest INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX threads_lively ON threads (latest) WHERE comments >= 5;

CREATE TABLE sources (
    name TEXT PRIMARY KEY, checkpoint TEXT NOT NULL DEFAULT '{}',
    state TEXT, detail TEXT, seen REAL
);
CREATE TABLE gaps (source TEXT NOT NULL, start REAL NOT NULL, stop REAL, cause TEXT NOT NULL);
CREATE UNIQUE INDEX gaps_open ON gaps (source) WHERE stop IS NULL;

CREATE TABLE incidents (
    number INTEGER PRIMARY KEY AUTOINCREMENT, rule TEXT NOT NULL, subject TEXT NOT NULL,
    start INTEGER NOT NULL, stop INTEGER NOT NULL,
    headline TEXT,  -- Null if another rule has just told of the same incident.
    thread_title TEXT, theme TEXT, filters TEXT NOT NULL
);
CREATE INDEX incidents_by_subject ON incidents (subject, stop);

-- Messages not yet delivered. A destination is a digest, since its address is a secret.
CREATE TABLE outbox (
    incident INTEGER, destination TEXT, title TEXT NOT NULL, body TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0, due REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (incident, destination)
);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
