// What a user sees of a full disk. The store's log must be new, as SQLite reuses the room of an old one.
import assert from 'node:assert/strict';
import { until } from '../support/index.js';
import { messages, query } from './invariants.js';

const FULL = /The disk is full, so .*vitrine.* cannot be written/;

export async function survivesAFullDisk({ app, disk, world }) {
  const draft = () => query(app.dataDir, "SELECT value ->> '$' AS text FROM notes WHERE key = 'draft'")[0]?.text;
  disk.fill();
  const composer = await app.fill('textbox', 'Message', 'turn0x');
  await app.waitForText(FULL);
  await app.click('button', 'Dismiss');
  await app.textGone(FULL);
  await app.click('button', 'Send');
  await app.waitForText(FULL);
  await until('the text to come back', async () => (await composer.text()) === 'turn0x');
  assert.deepEqual([world.model.requests, messages(app.dataDir), await app.findAll('article', 'You')], [[], [], []]);

  disk.free();
  await until('the draft to be saved after all', () => draft() === 'turn0x');
  await app.click('button', 'Send');
  await app.waitForText('Noted.');
}
