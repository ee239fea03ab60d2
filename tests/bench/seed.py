"""seed.py STORE BACKUP: writes a backup of 100,000 messages, 10,000 of them in its latest chat."""
import json, random, sqlite3, sys, time

backup = sqlite3.connect(sys.argv[2])
sqlite3.connect(sys.argv[1]).backup(backup)
random.seed(1)
words = ["".join(random.choices("etaoinshrdlucm", k=random.randint(2, 9))) for _ in range(20_000)]
say = lambda count: " ".join(random.choices(words, k=count))
then = int(time.time() - 40.5 * 86_400) * 1000


def body(index):
    if index % 2 == 0:
        return {"kind": "message", "text": f"{say(8)} garden {say(4)}?", "source": {"type": "user"}, "attachments": []}
    text = f"{say(10)} **garden** {say(20)}.\n\n- {say(5)}\n- `{say(1)}` {say(5)}"
    return {"kind": "reply", "text": text, "reasoning": "", "state": {"type": "done"}, "toolsLeftOut": [], "model": "a/b"}


for chat, length in enumerate([100] * 900 + [10_000], 1):
    backup.execute(
        "INSERT INTO chats (id, uid, title, updated_at, options) VALUES (?, ?, ?, ?, ?)",
        (chat, f"seed-{chat}", say(3), then + chat, '{"model":null,"off":[]}'),
    )
    rows = ((chat, then, json.dumps(body(index))) for index in range(length))
    backup.executemany("INSERT INTO entries (chat, created_at, body) VALUES (?, ?, ?)", rows)
backup.commit()
backup.close()
