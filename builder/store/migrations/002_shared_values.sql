-- Random values that all replicas must agree on.
CREATE TABLE shared_values (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
