CREATE TABLE IF NOT EXISTS orders (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    customer TEXT NOT NULL,
    items TEXT NOT NULL,
    cents INTEGER NOT NULL,
    status TEXT NOT NULL,
    flag TEXT,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE IF NOT EXISTS confirmations (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    subject TEXT NOT NULL,
    action TEXT NOT NULL,
    order_id TEXT NOT NULL,
    order_status TEXT NOT NULL,
    cents INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);

-- A confirmation is spent exactly when a row here names it.
CREATE TABLE IF NOT EXISTS operations (
    tenant TEXT NOT NULL,
    subject TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    confirmation_id TEXT NOT NULL UNIQUE REFERENCES confirmations,
    outcome TEXT NOT NULL,
    PRIMARY KEY (tenant, subject, idempotency_key)
);

-- The sample payment service's own books. Only payments.rs touches them.
CREATE TABLE IF NOT EXISTS payments (
    reference TEXT PRIMARY KEY,
    charged_cents INTEGER
);

INSERT OR IGNORE INTO orders VALUES
    ('Harbor Supply', 'ORD-1041', 'Juniper Studio', '4 standing desks', 256000, 'pending', NULL),
    ('Harbor Supply', 'ORD-1042', 'Okafor & Lane', '12 task chairs', 456000, 'flagged', 'Shipping and billing countries differ'),
    ('Harbor Supply', 'ORD-1043', 'Fernhill Library', '9 reading lamps', 107550, 'pending', NULL),
    ('Harbor Supply', 'ORD-1044', 'Slowwater Labs', '6 acoustic panels', 186000, 'pending', NULL),
    ('Harbor Supply', 'ORD-1045', 'Tern Logistics', '48 storage cabinets', 1248000, 'flagged', 'Eight times this customer''s usual order'),
    ('Harbor Supply', 'ORD-1040', 'Marlow Dental', '2 task chairs', 76000, 'approved', NULL),
    ('Other Company', 'ORD-7001', 'Birch Architects', '3 drafting tables', 294000, 'pending', NULL);
