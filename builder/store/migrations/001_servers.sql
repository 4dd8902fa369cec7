-- SQLite and PostgreSQL both read this dialect.
CREATE TABLE servers (
    id       TEXT PRIMARY KEY,
    owner    TEXT NOT NULL,
    revision BIGINT NOT NULL,
    created  BIGINT NOT NULL, -- microseconds since 1970
    updated  BIGINT NOT NULL,
    details  TEXT NOT NULL,   -- JSON
    plan     BYTEA NOT NULL,  -- gzipped JSON
    spec     BYTEA NOT NULL   -- gzipped text; of no text if the source is not a spec
);

CREATE INDEX servers_by_owner ON servers (owner, created);
