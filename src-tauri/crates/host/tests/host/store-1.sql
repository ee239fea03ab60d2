-- A store as format version 1 wrote it. Every later release must read all of it, so this file never changes.

PRAGMA user_version = 1;
PRAGMA application_id = 0x56697472;
CREATE TABLE chats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    deleted_at INTEGER,
    options TEXT NOT NULL,
    loaded_tools TEXT NOT NULL DEFAULT '[]',
    draft TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    shelved INTEGER,
    run TEXT,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX entries_of_chat ON entries (chat, id);
CREATE INDEX unfinished_entries ON entries (run) WHERE run IS NOT NULL;
CREATE TABLE branches (
    first INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    chat INTEGER NOT NULL,
    after INTEGER NOT NULL
) STRICT;
CREATE INDEX branches_of_chat ON branches (chat);
CREATE VIRTUAL TABLE search USING fts5 (text, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER entry_leaves_search AFTER DELETE ON entries BEGIN
    DELETE FROM search WHERE rowid = old.id;
END;
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    is_thought INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_of_entry ON chunks (entry, id);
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
CREATE TABLE sent_calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run TEXT NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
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

INSERT INTO chats VALUES
    (1, '0b0f6a52-6d1c-4d0e-9a55-0d6f0f6f1a01', 'Pears 梨', 1790000000002, 1, NULL, '{"model":"test/model","off":[{"server":"shop","tool":"sell"},{"server":"mail","tool":null}]}', '["buy"]', 'And plums?'),
    (2, '0b0f6a52-6d1c-4d0e-9a55-0d6f0f6f1a02', 'Cut off', 1790000000001, 0, NULL, '{"model":null,"off":[]}', '[]', ''),
    (3, '0b0f6a52-6d1c-4d0e-9a55-0d6f0f6f1a03', 'Deleted', 1790000000000, 0, 1790000000000, '{"model":null,"off":[]}', '[]', '');

INSERT INTO entries VALUES
    (1, 1, 1790000000001, NULL, NULL, '{"kind":"message","text":"Buy pears 北京","source":{"type":"user"},"attachments":["list.txt"]}'),
    (2, 1, 1790000000002, NULL, NULL, '{"kind":"reply","text":"At once.","reasoning":"Hm.","state":{"type":"done"},"toolsLeftOut":[{"name":"huge","reason":"its schema is too large"}],"model":"test/model","tokens":{"input":12,"output":3}}'),
    (3, 1, 1790000000003, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"done","isError":false},"alias":"buy","providerId":"id-1","text":"Bought.","hasMore":true,"durationMs":40}'),
    (4, 1, 1790000000004, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"done","isError":true},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (5, 1, 1790000000005, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"refused","reason":"The user did not allow it."},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (6, 1, 1790000000006, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"failed","reason":"No such fruit."},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (7, 1, 1790000000007, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"user","arguments":{"item":"pear"},"state":{"type":"cancelled"},"alias":null,"providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (8, 1, 1790000000008, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"outcomeUnknown","reason":"It timed out.","resolution":null},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (9, 1, 1790000000009, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"view","arguments":{"item":"pear"},"state":{"type":"outcomeUnknown","reason":"It timed out.","resolution":"happened"},"alias":null,"providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (10, 1, 1790000000010, NULL, NULL, '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"outcomeUnknown","reason":"It timed out.","resolution":"didNotHappen"},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (11, 1, 1790000000011, NULL, NULL, '{"kind":"summary","text":"The user wants fruit.","kept":10}'),
    (12, 1, 1790000000012, NULL, NULL, '{"kind":"message","text":"From the basket","source":{"type":"view","server":"shop","tool":"buy"},"attachments":[]}'),
    (13, 1, 1790000000013, NULL, NULL, '{"kind":"reply","text":"Half","reasoning":"","state":{"type":"truncated"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (14, 1, 1790000000014, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"stopped"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (15, 1, 1790000000015, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"interrupted"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (16, 1, 1790000000016, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":null},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (17, 1, 1790000000017, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"settings"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (18, 1, 1790000000018, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"unreachable"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (19, 1, 1790000000019, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"badKey"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (20, 1, 1790000000020, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"unknownModel"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (21, 1, 1790000000021, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"busy"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (22, 1, 1790000000022, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"contextFull"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (23, 1, 1790000000023, NULL, NULL, '{"kind":"reply","text":"","reasoning":"","state":{"type":"failed","reason":"No.","cause":"cutShort"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (24, 1, 1790000000024, 24, NULL, '{"kind":"message","text":"The other way","source":{"type":"user"},"attachments":[]}'),
    (25, 1, 1790000000025, 24, NULL, '{"kind":"reply","text":"Shelved.","reasoning":"","state":{"type":"done"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (26, 1, 1790000000026, NULL, NULL, '{"kind":"message","text":"A recipe","source":{"type":"prompt","server":"shop","name":"recipe"},"attachments":[]}'),
    (27, 2, 1790000000000, NULL, NULL, '{"kind":"message","text":"Pay","source":{"type":"user"},"attachments":[]}'),
    (28, 2, 1790000000000, NULL, 'dead', '{"kind":"reply","text":"","reasoning":"","state":{"type":"streaming"},"toolsLeftOut":[],"model":"test/model","tokens":null}'),
    (29, 2, 1790000000000, NULL, 'dead', '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"waiting"},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (30, 2, 1790000000000, NULL, 'dead', '{"kind":"call","server":"shop","tool":"buy","caller":"model","arguments":{"item":"pear"},"state":{"type":"running","progress":null},"alias":"buy","providerId":null,"text":"","hasMore":false,"durationMs":null}'),
    (31, 3, 1790000000000, NULL, NULL, '{"kind":"message","text":"Gone","source":{"type":"user"},"attachments":[]}');

INSERT INTO branches VALUES
    (24, 1, 23);

INSERT INTO search (rowid, text) VALUES
    (1, 'Buy pears  北  京 '),
    (2, 'At once.'),
    (12, 'From the basket'),
    (13, 'Half'),
    (24, 'The other way'),
    (25, 'Shelved.'),
    (26, 'A recipe'),
    (27, 'Pay'),
    (31, 'Gone');

INSERT INTO chunks VALUES
    (1, 28, 1, 'Thinking'),
    (2, 28, 0, 'So '),
    (3, 28, 0, 'far');

INSERT INTO contents VALUES
    (1, 1790000000000, '[{"type":"text","text":"[Resource \"file:list.txt\"]\nquinces"}]', '{"content":[{"type":"resource","name":"list.txt","resource":{"uri":"file:list.txt","text":"quinces"}}]}'),
    (3, 1790000000003, '[{"type":"text","text":"Bought."}]', '{"content":[{"type":"text","text":"Bought."}],"structuredContent":{"price":3}}');

INSERT INTO documents VALUES
    ('8a6c3b65ac796a95ceaa5addbb07efe8cb4dc310331094052e64a42a3dffb2eb', '<p>Basket</p>');

INSERT INTO views VALUES
    (3, 1, 'shop', 'buy', 'ui://shop/basket', 320, 1, 0, 1, '8a6c3b65ac796a95ceaa5addbb07efe8cb4dc310331094052e64a42a3dffb2eb', '"mcp-apps"', '{"ui":{"csp":{"connectDomains":["https://example.com"]}}}', '[{"type":"text","text":"Two in the basket"}]', '{"name":"buy"}', '{"count":2}');

INSERT INTO snapshots VALUES
    (3, x'89504e47');

INSERT INTO storages VALUES
    (1, 'shop', 'ui://shop/basket', 9);

INSERT INTO storage_items VALUES
    (1, 'theme', 'dark');

INSERT INTO grants VALUES
    (1, 'shop', '"modelCall"', 'buy', '', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"{\n  \"description\": \"A tool.\",\n  \"inputSchema\": {\n    \"type\": \"object\"\n  },\n  \"name\": \"buy\"\n}","view":"","html":""}'),
    (2, 'shop', '"userCall"', 'buy', '', 1, 1, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"{\n  \"description\": \"A tool.\",\n  \"inputSchema\": {\n    \"type\": \"object\"\n  },\n  \"name\": \"buy\"\n}","view":"","html":""}'),
    (3, 'shop', '"viewCall"', 'buy', 'ui://shop/basket', 1, 1, 3, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"{\n  \"description\": \"A tool.\",\n  \"inputSchema\": {\n    \"type\": \"object\"\n  },\n  \"name\": \"buy\"\n}","view":"","html":""}'),
    (4, 'shop', '"viewProvidedCall"', 'empty', 'ui://shop/basket', 0, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (5, 'shop', '"origin"', 'https://example.com', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (6, 'shop', '"localOrigin"', 'http://localhost:3000', 'ui://shop/basket', 0, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (7, 'shop', '"permission"', 'camera', 'ui://shop/basket', 0, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (8, 'shop', '"localCode"', '', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (9, 'shop', '"html"', '', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":"8a6c3b65ac796a95ceaa5addbb07efe8cb4dc310331094052e64a42a3dffb2eb"}'),
    (10, 'shop', '"link"', 'https://example.com', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (11, 'shop', '"message"', '', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (12, 'shop', '"download"', '', 'ui://shop/basket', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (13, 'shop', '"sampling"', '', '', 1, NULL, NULL, 1790000000000, '{"identity":"f655f4b14c896c0b0dd82062813f08ca46c4f9fdf10ef6f693bfcb4907db676b","summary":"node","tool":"","view":"","html":""}'),
    (14, 'shop', '"block"', '', 'ui://shop/advert', 0, NULL, NULL, 1790000000000, '{"identity":"","summary":"","tool":"","view":"","html":""}');

INSERT INTO approvals VALUES
    ('a-token', 'a-digest', 1790000000000);

INSERT INTO sent_calls VALUES
    (1, 'dead', 2, 30, NULL),
    (2, 'dead', 2, NULL, '{"server":"shop","tool":"buy","caller":"view","arguments":{"item":"pear"},"state":{"type":"waiting"},"alias":null,"providerId":null,"text":"","hasMore":false,"durationMs":null}');

-- Dated 2100, so that their retention does not end.
INSERT INTO audit VALUES
    (1, 4102444800000, 1, 'shop', '"verdict"', 'buy', 'allow', 0, '{"caller":"model","rule":"default: fallback"}'),
    (2, 4102444800000, 1, 'shop', '"answer"', 'buy', 'allow', 0, '{"scope":"always","refused":[]}'),
    (3, 4102444800000, 1, 'shop', '"call"', 'buy', 'sent', 0, '{"caller":"model","arguments":{"item":"pear"}}'),
    (4, 4102444800000, 1, 'shop', '"outcome"', 'buy', 'ok', 0, '{"durationMs":40}'),
    (5, 4102444800000, 1, 'shop', '"view"', 'ui://shop/basket', 'opened', 0, '{"sha256":"8a6c3b65ac796a95ceaa5addbb07efe8cb4dc310331094052e64a42a3dffb2eb"}'),
    (6, 4102444800000, 1, 'shop', '"connection"', 'https://example.com', 'allow', 1, '{}'),
    (7, 4102444800000, 1, 'shop', '"grant"', 'buy', 'granted', 0, NULL),
    (8, 4102444800000, 1, 'shop', '"settings"', 'policy', 'accepted', 0, '{}');

INSERT INTO notes VALUES
    ('instructions', '"Answer in Welsh."'),
    ('draft', '"A new chat"'),
    ('version:shop', '{"latest":"1","acknowledged":"1"}'),
    ('holds:settings.json', '{"accepted":{"policy":"a-key"},"held":["server shop"],"policy":null,"has_unread_edit":false}');
