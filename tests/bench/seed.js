// Fills a store, while no app has it open.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const DAY_MS = 86_400_000;
const SHORT_CHAT = 100;
const LETTERS = 'etaoinshrdlucm';

/** Every message holds this word, which is the hardest case for a search. */
export const COMMON_WORD = 'garden';

function babbler() {
  let state = 1;
  const below = (limit) => (state = (state * 48_271) % 0x7fff_ffff) % limit;
  const some = (count, items) => Array.from({ length: count }, () => items[below(items.length)]);
  const words = Array.from({ length: 20_000 }, () => some(2 + below(8), LETTERS).join(''));
  return (count) => some(count, words).join(' ');
}

/** The latest chat has a tenth of the messages. */
export function seed(dataDir, { messages, auditRows }) {
  const say = babbler();
  const then = Date.now() - 40.5 * DAY_MS;
  const question = () => ({
    kind: 'message',
    text: `${say(8)} ${COMMON_WORD} ${say(4)}?`,
    source: { type: 'user' },
    attachments: [],
  });
  const reply = () => ({
    kind: 'reply',
    text: `${say(10)} **${COMMON_WORD}** ${say(20)}.\n\n- ${say(5)}\n- \`${say(1)}\` ${say(5)}`,
    reasoning: '',
    state: { type: 'done' },
    toolsLeftOut: [],
    model: 'a/b',
  });

  using store = new DatabaseSync(join(dataDir, 'vitrine.db'));
  const sql = store.createTagStore();
  store.exec('BEGIN');
  const lengths = [...Array((0.9 * messages) / SHORT_CHAT).fill(SHORT_CHAT), messages / 10];
  for (const [index, length] of lengths.entries()) {
    const { lastInsertRowid: chat } = sql.run`INSERT INTO chats (uid, title, updated_at, options)
      VALUES (${`seed-${index}`}, ${say(3)}, ${then + index}, '{"model":null,"off":[]}')`;
    for (let count = 0; count < length; count++) {
      const body = count % 2 ? reply() : question();
      sql.run`INSERT INTO entries (chat, created_at, body) VALUES (${chat}, ${then}, ${JSON.stringify(body)})`;
      sql.run`INSERT INTO search (rowid, text) VALUES (last_insert_rowid(), ${body.text})`;
    }
  }
  for (let count = 0; count < auditRows; count++) {
    sql.run`INSERT INTO audit (time, chat, server, kind, subject, outcome, by_view, detail)
      VALUES (${then}, ${1 + (count % lengths.length)}, 'shop', '"call"', ${say(1)}, 'sent', 0,
              ${JSON.stringify({ arguments: { query: say(6) } })})`;
  }
  store.exec('COMMIT');
}
