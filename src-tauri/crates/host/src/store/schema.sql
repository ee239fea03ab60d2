PRAGMA application_id = 0x56697472;

CREATE TABLE chats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The same in every backup, so that restoring one twice adds nothing.
    uid TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    -- Set while a deletion can be undone.
    deleted_at INTEGER,
    options TEXT NOT NULL,
    loaded_tools TEXT NOT NULL DEFAULT '[]',
    draft TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    -- The first entry of the branch that it is in, unless it is in the transcript.
    shelved INTEGER,
    -- The process that is working on it, until it is finished.
    run TEXT,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX entries_of_chat ON entries (chat, id);
CREATE INDEX unfinished_entries ON entries (run) WHERE run IS NOT NULL;

CREATE TABLE branches (
    first INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    chat INTEGER NOT NULL,
    -- The entry that it follows, or 0.
    after INTEGER NOT NULL
) STRICT;
CREATE INDEX branches_of_chat ON branches (chat);

-- Its rowid is the entry's id.
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER entry_leaves_search AFTER DELETE ON entries BEGIN
    DELETE FROM search WHERE rowid = old.id;
END;

-- A streaming reply grows here, so that a chunk costs the same however long the reply is.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    is_thought INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_of_entry ON chunks (entry, id);

-- A call's result or a message's attachments. `whole` comes last, so that it is read only when wanted.
CREATE TABLE contents (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    for_model TEXT NOT NULL,
    whole TEXT NOT NULL
) STRICT;

CREATE TABLE documents (
    hash TEXT PRIMARY KEY,
    html TEXT NOT NULL
) STRICT;

CREATE TABLE views (
    id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    chat INTEGER NOT NULL,
    server TEXT NOT NULL,
    tool TEXT NOT NULL,
    uri TEXT NOT NULL,
    height INTEGER NOT NULL,
    collapsed INTEGER NOT NULL DEFAULT 0,
    closed INTEGER NOT NULL DEFAULT 0,
    prefers_border INTEGER,
    document TEXT REFERENCES documents,
    dialect TEXT,
    meta TEXT,
    model_context TEXT,
    definition TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'null'
) STRICT;
CREATE INDEX views_of_chat ON views (chat, id);
CREATE INDEX views_of_document ON views (document);

CREATE TABLE snapshots (
    view INTEGER PRIMARY KEY REFERENCES views ON DELETE CASCADE,
    png BLOB NOT NULL
) STRICT;

-- The `localStorage` of one resource of one server.
CREATE TABLE storages (
    id INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    uri TEXT NOT NULL,
    bytes INTEGER NOT NULL DEFAULT 0,
    UNIQUE (server, uri)
) STRICT;

CREATE TABLE storage_items (
    storage INTEGER NOT NULL REFERENCES storages ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (storage, key)
) STRICT;

CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    view TEXT NOT NULL,
    allowed INTEGER NOT NULL,
    -- With neither of these, it holds everywhere.
    chat INTEGER REFERENCES chats ON DELETE CASCADE,
    instance INTEGER REFERENCES entries ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    pins TEXT NOT NULL
) STRICT;
CREATE INDEX grants_by_subject ON grants (server, kind, name, view);
CREATE INDEX grants_of_chat ON grants (chat) WHERE chat IS NOT NULL;
CREATE INDEX grants_of_instance ON grants (instance) WHERE instance IS NOT NULL;

CREATE TABLE approvals (
    token TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- Calls that may have an effect, from when they are sent until their outcome is stored.
CREATE TABLE sent_calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    -- A view's call has no entry, so the call itself is kept.
    entry INTEGER,
    call TEXT
) STRICT;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    chat INTEGER,
    server TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    outcome TEXT NOT NULL,
    by_view INTEGER NOT NULL,
    detail TEXT
) STRICT;
CREATE INDEX audit_of_chat ON audit (chat) WHERE chat IS NOT NULL;

CREATE TABLE notes (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
