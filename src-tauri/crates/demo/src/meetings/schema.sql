-- One row for each person in a meeting. The key is what rules out a double booking.
CREATE TABLE IF NOT EXISTS attendance (
    tenant TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    person TEXT NOT NULL,
    topic TEXT NOT NULL,
    PRIMARY KEY (tenant, starts_at, person)
);
