import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hold, launch, scriptedModel, until } from '../support/index.js';
import { choosePath, saveFile } from './daily/desktop.js';

/** The colour of the match that find is at, and of a keyword in code. */
const TARGET = [255, 159, 67];
const KEYWORD = [179, 41, 30];

const filler = `~~~\n${'A line\n'.repeat(70)}~~~`;

test('a day of chats', async (t) => {
  const model = await scriptedModel(t);
  const app = await launch(t, { model });
  const transcript = app.within('region', 'Transcript');
  const sidebar = app.within('navigation', 'Chats');
  const composer = app.within('textbox', 'Message');

  async function say(text, reply) {
    model.script(reply);
    const index = model.requests.length;
    await app.send(text);
    await model.request(index);
    await app.gone('button', 'Stop');
    await app.waitFor('button', 'Regenerate', { enabled: true });
  }

  async function chooseInMenu(item) {
    await app.click('button', 'Chat menu');
    await app.click('menuitem', item);
  }

  async function showsColour(colour, rect) {
    await until(`the colour ${colour}`, async () => app.screenshot(await rect()).boundsOf(colour, 30));
  }

  /** That the words are on screen, and marked as the match that find is at. */
  const isMarked = (words) =>
    showsColour(TARGET, async () => {
      for (const paragraph of await transcript.findAll('paragraph')) {
        if (!(await paragraph.text()).includes(words)) continue;
        const rect = await paragraph.rect();
        if (rect.y > 0 && rect.y + rect.height < 1000) return rect;
      }
      return { x: 0, y: 0, width: 1, height: 1 };
    });

  await t.test('regenerating and editing keep the other versions', async () => {
    await say('Name a fruit', 'Pear.');
    model.script('Plum.', 'Oak.');
    await app.click('button', 'Regenerate');
    await transcript.waitForText('Plum.');
    assert.doesNotMatch((await model.request(1)).text, /Pear/);
    await app.idle();

    await app.press('Up');
    await app.waitFor('textbox', 'Edited message', { focused: true });
    await app.press('ctrl+a');
    await app.type('Name a tree');
    await app.press('Return');
    await transcript.waitForText('Oak.');
    assert.doesNotMatch((await model.request(2)).text, /fruit|Plum/);
    await app.idle();

    await app.click('button', 'Previous version');
    await transcript.waitForText(/Name a fruit[^]*1 \/ 2[^]*Plum\.[^]*2 \/ 2/);
    await app.waitFor('button', 'Next version', { focused: true });
    await app.within('group', 'Version 2 of 2').click('button', 'Previous version');
    await transcript.waitForText('Pear.');
  });

  await t.test('code is coloured, maths is drawn, and a reply is copied as Markdown', async () => {
    await say('Show off', '```python\nreturn\n```\n\nFor $5 or $6: $\\frac{a}{b}$');
    await showsColour(KEYWORD, async () => (await transcript.findAll('article', 'Reply')).at(-1).rect());
    await transcript.waitForText('For $5 or $6:');
    await transcript.textGone('\\frac');
    await (await app.findAll('button', 'Copy reply')).at(-1).click();
    await app.waitFor('button', 'Copied');
    await app.fill('textbox', 'Message', '>');
    await app.press('ctrl+v');
    await composer.waitForText(/^>```python\nreturn\n```\nFor \$5 or \$6: \$\\frac/);
  });

  await t.test('custom instructions go to the model, from the next message on', async () => {
    await app.press('ctrl+shift+p');
    await app.waitFor('option', 'New chat');
    await app.type('custom instr');
    await app.press('Return');
    await app.fill('textbox', 'Custom instructions', 'Call me Kim.');
    await app.waitForText('Saved');
    await app.press('ctrl+n');
    await say('Orchards', `The first med**lar**, or 欧楂树.\n\n${filler}`);
    assert.match(model.requests.at(-1).body.messages[0].content, /Call me Kim\./);
  });

  await t.test('find reaches matches in rows that are not drawn', async () => {
    await say('More', filler);
    await say('Again', `${filler}\n\nThe last Medlar.`);
    await transcript.textGone('The first medlar');
    await app.press('ctrl+f');
    await app.waitFor('textbox', 'Find in this chat', { focused: true });
    await app.type('medlar');
    await app.waitForText('2 of 2');
    await isMarked('The last Medlar');
    await app.press('Return');
    await app.waitForText('1 of 2');
    await isMarked('The first medlar');
    await app.press('Escape');
    await app.waitFor('textbox', 'Message', { focused: true });
  });

  await t.test('the sidebar shows which chat runs, and search jumps to its hit in another', async () => {
    const pause = hold();
    model.script(['Slowly', pause]);
    await app.press('ctrl+n');
    await app.send('Take your time');
    await transcript.waitForText('Slowly');
    await app.press('ctrl+shift+f');
    await app.waitFor('option', 'Name a fruit');
    await app.type('欧楂');
    await app.gone('option', 'Name a fruit');
    await app.click('option', 'Orchards');
    await isMarked('The first medlar');

    const signs = async (title) => app.screenshot(await (await sidebar.find('button', title)).rect()).boundsOf([27, 95, 184], 60);
    await until('a sign', () => signs('Take your time'));
    pause.release();
    await until('the sign to go', async () => !(await signs('Take your time')));
  });

  await t.test('a pinned chat comes first, and a deleted one can be had back', async () => {
    await chooseInMenu('Pin');
    await sidebar.waitForText(/Pinned\nOrchards/);
    await chooseInMenu('Delete');
    await app.click('button', 'Undo');
    await sidebar.waitForText(/Pinned\nOrchards/);
    await transcript.waitForText('The last Medlar');
  });

  await t.test('a chat is exported', async () => {
    const path = join(app.home, 'orchards.md');
    await chooseInMenu('Export as Markdown');
    await choosePath(app, path);
    await app.waitForText(`Saved to ${path}`);
    assert.match(readFileSync(path, 'utf8'), /^# Orchards\n[^]*The first med\*\*lar\*\*/);
  });

  await t.test('a backup brings a deleted chat back, and another file is refused', async () => {
    const path = join(app.home, 'all.backup');
    await app.press('ctrl+comma');
    await app.click('button', 'Chats');
    await app.click('button', 'Back up…');
    await choosePath(app, path);
    await app.waitForText(`Saved to ${path}`);
    await app.click('button', 'Actions for Take your time');
    await app.click('menuitem', 'Delete');
    await sidebar.gone('button', 'Take your time');

    await app.click('button', 'Restore a backup…');
    await choosePath(app, saveFile(app, 'letter.txt', 'Dear Kim'));
    await app.waitForText('letter.txt is not a whole Vitrine backup.');
    await app.click('button', 'Restore a backup…');
    await choosePath(app, path);
    await app.waitForText('Restored one chat.');
    await sidebar.click('button', 'Take your time');
    await transcript.waitForText('Slowly');
  });

  await t.test('a chat’s draft outlasts a crash', async () => {
    await app.kill();
    await app.start();
    await sidebar.click('button', 'Name a fruit');
    await composer.waitForText('>```python');
  });
});
