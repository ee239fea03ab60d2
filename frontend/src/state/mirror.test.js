import { expect, test } from 'vitest';
import { Mirror } from './mirror.svelte';

const reply = (id, text, chat = 1) => ({ id, chat, body: { kind: 'reply', text } });

function opened(...events) {
  const mirror = new Mirror();
  mirror.select(1);
  events.forEach((event) => mirror.apply(event));
  return mirror;
}

const texts = (mirror) => mirror.rows.map(({ entry }) => entry.body.text);

test('entries keep the order of their ids, and streamed text joins its own', () => {
  const mirror = opened(
    { event: 'transcript', chat: 1, entries: [reply(1, 'a'), reply(5, 'c')] },
    { event: 'entry', entry: reply(3, 'old') },
    { event: 'entry', entry: reply(3, 'b') },
    { event: 'text', chat: 1, entry: 3, text: '!' },
  );
  expect(texts(mirror)).toEqual(['a', 'b!', 'c']);
});

test('events of another chat, and those before the transcript, leave no trace', () => {
  const mirror = opened(
    { event: 'text', chat: 1, entry: 1, text: 'early' },
    { event: 'transcript', chat: 1, entries: [reply(1, 'early')] },
    { event: 'transcript', chat: 2, entries: [reply(2, 'other', 2)] },
    { event: 'entry', entry: reply(3, 'other', 2) },
    { event: 'view', view: { id: 3, chat: 2 } },
  );
  expect([texts(mirror), mirror.views.size]).toEqual([['early'], 0]);
});

test('deleting the open chat leaves it', () => {
  const mirror = opened({ event: 'chats', chats: [{ id: 1 }, { id: 2 }] }, { event: 'chatDeleted', chat: 1 });
  expect([mirror.chat, mirror.chats]).toEqual([null, [{ id: 2 }]]);
});
