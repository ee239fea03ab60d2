// The chat list, the transcript and the composer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { call, fixtureServer, hold, launch, listen, scriptedModel, until } from '../support/index.js';

const PINK = [250, 0, 120];

function pinkSquare() {
  const image = new PNG({ width: 40, height: 40 });
  image.data.fill(Buffer.from([...PINK, 255]));
  return PNG.sync.write(image).toString('base64');
}

const paragraphs = (name, count) => Array.from({ length: count }, (_, index) => `${name} ${index + 1}.\n\n`).join('');

test('chatting', async (t) => {
  const counting = hold();
  const server = await fixtureServer(t, {
    capabilities: { tools: {}, resources: {}, prompts: {}, completions: {} },
    tools: {
      order: {
        inputSchema: {
          type: 'object',
          properties: { item: { type: 'string' }, count: { type: 'integer', minimum: 1 }, gift: { type: 'boolean', default: false } },
          required: ['item', 'count'],
        },
        handler: () => ({
          content: [
            { type: 'text', text: 'Ordered.' },
            { type: 'image', mimeType: 'image/png', data: pinkSquare() },
            { type: 'resource_link', name: 'Receipt', uri: 'https://shop.example/receipt' },
            { type: 'resource', resource: { uri: 'shop://terms', text: 'No refunds.' } },
          ],
        }),
      },
      count: {
        handler(_, request) {
          request.progress(3, 10, 'Counting pears');
          return counting.wait();
        },
      },
    },
    resources: { 'shop://prices': { text: 'A pear costs 3.', mimeType: 'text/plain', listing: { name: 'prices' } } },
    handlers: {
      'prompts/list': () => ({ prompts: [{ name: 'recipe', arguments: [{ name: 'fruit', required: true }] }] }),
      'prompts/get': ({ arguments: { fruit } }) => ({ messages: [{ role: 'user', content: { type: 'text', text: `Cook a ${fruit}` } }] }),
      'completion/complete': ({ argument }) => ({
        completion: { values: ['apple', 'quince'].filter((fruit) => fruit.startsWith(argument.value)) },
      }),
    },
  });
  const model = await scriptedModel(t, []);
  const app = await launch(t, { servers: { shop: server }, model, policy: 'permissive' });
  const transcript = app.within('region', 'Transcript');
  const lastRequest = () => model.requests.at(-1).text;

  async function suggested(typed, name) {
    await app.fill('textbox', 'Message', typed);
    await app.waitFor('option', name);
    await app.press('Return');
  }

  await t.test('the transcript follows a stream only while at the bottom', async () => {
    const [first, second] = [hold(), hold()];
    model.script([paragraphs('Early', 40), first, paragraphs('Middle', 20), second, paragraphs('Late', 20)]);
    const last = async (text) => {
      for (const element of (await transcript.findAll('paragraph')).slice(-3)) if ((await element.text()) === text) return element;
    };
    const isInSight = async (element) => {
      const [box, { y }] = [await (await app.find('region', 'Transcript')).rect(), await element.rect()];
      return y > box.y && y < box.y + box.height;
    };

    await app.send('Tell me a long story');
    const early = await until('the last paragraph', () => last('Early 40.'));
    await until('it to be in sight', () => isInSight(early));

    await app.wheel(await early.centre(), -4);
    await app.waitFor('button', 'Go to the latest message');
    first.release();
    await until('more of the reply', () => last('Middle 20.'));
    assert.equal(await isInSight(early), false);

    await app.click('button', 'Go to the latest message');
    second.release();
    // The last paragraph may be drawn anew as the stream ends.
    await app.idle();
    const late = await until('the end of the reply', () => last('Late 20.'));
    await until('it to be in sight', () => isInSight(late));

    await late.click();
    await app.press('Home');
    await until('the start of the chat', async () => isInSight(await transcript.waitFor('article', 'You')));
  });

  await t.test('a remote image is not fetched, and a link opens in the browser', async () => {
    const site = await listen(t, 'http');
    model.script(`![chart](${site.origin}/a.png) <img src="${site.origin}/b.png"> [the docs](${site.origin}/docs)`);
    await app.send('Show a chart');
    await app.waitFor('link', /^Open image chart/);
    await app.click('link', 'the docs');
    await until('the browser to open', async () => (await app.opened()).includes(`${site.origin}/docs`));
    assert.equal(site.connections, 0);
  });

  await t.test('Shift+Enter breaks the line, and each chat keeps its draft', async () => {
    await app.fill('textbox', 'Message', 'one');
    await app.press('shift+Return');
    await app.type('two');
    const draft = async () => (await app.find('textbox', 'Message')).text();
    await app.click('button', 'New chat');
    await until('an empty composer', async () => (await draft()) === '');
    await app.click('button', 'Tell me a long story');
    await until('the draft', async () => (await draft()) === 'one\ntwo');
    await app.click('button', 'New chat');
  });

  await t.test('/ runs a tool from a form, and shows every kind of result', async () => {
    await suggested('/ord', 'order');
    const dialog = app.within('dialog', 'order');
    await dialog.fill('textbox', 'item', '007');
    await dialog.fill('textbox', 'count', '0');
    await app.press('Return');
    await dialog.waitForText('Enter 1 or more.');
    await dialog.fill('textbox', 'count', '2');
    await dialog.click('checkbox', 'gift');
    await dialog.click('button', 'Run');
    assert.deepEqual((await server.waitForCall('order')).arguments, { item: '007', count: 2, gift: true });
    await transcript.waitForText(/Ordered\.[^]*Receipt[^]*shop:\/\/terms\nNo refunds\./);
    await until('the image', () => app.screenshot().boundsOf(PINK)?.width === 40);
    await transcript.click('button', /^order shop Done/);
    await transcript.textGone('Ordered.');
  });

  await t.test('/ sends a prompt, with its argument completed', async () => {
    await app.gone('button', 'Stop');
    await suggested('/rec', 'recipe');
    await app.waitFor('option', 'apple');
    await app.type('q');
    await app.gone('option', 'apple');
    await app.click('option', 'quince');
    await app.click('button', 'Send prompt');
    await app.within('article', 'Prompt recipe from shop').waitForText('Cook a quince');
    await until('the model to get it', () => lastRequest().includes('Cook a quince'));
  });

  await t.test('@ attaches a resource', async () => {
    await suggested('Price in @pri', 'prices');
    await app.waitFor('button', 'Remove prices');
    await app.click('button', 'Send');
    await until('the model to get it', () => lastRequest().includes('A pear costs 3.'));
    await transcript.click('button', /prices$/);
    await transcript.waitForText('A pear costs 3.');
  });

  await t.test('a call shows its progress; stopped, its outcome is the user’s to settle', async () => {
    model.script(call('count', {}));
    await app.send('Count them');
    await transcript.waitFor('progressbar');
    await transcript.waitForText('Counting pears');
    await app.click('button', 'Stop');
    await transcript.waitForText('Outcome unknown');
    await transcript.click('button', 'It did not happen');
    await transcript.waitForText('You marked it as not done');
  });

  await t.test('a chat is renamed, and deleted', async () => {
    await app.click('button', 'Actions for Tell me a long story');
    await app.click('menuitem', 'Rename');
    await app.fill('textbox', 'Title', '<b>Story</b>');
    await app.press('Return');
    await app.click('button', 'Actions for <b>Story</b>');
    await app.click('menuitem', 'Delete');
    await app.gone('button', '<b>Story</b>');
    await app.waitFor('button', 'Actions for order');
  });

  await t.test('in a narrow window the sidebar is a drawer, and nothing sticks out', async () => {
    await app.resize(420, 560);
    await app.gone('navigation', 'Chats');
    const window = await app.windowRect();
    for (const button of await app.findAll('button')) {
      const { x, width } = await button.rect();
      assert.ok(x >= window.x && x + width <= window.x + window.width, button.name);
    }
    await app.click('button', 'Sidebar');
    await app.click('button', 'New chat');
    await app.gone('navigation', 'Chats');
    await app.waitFor('textbox', 'Message', { focused: true });
  });
});
