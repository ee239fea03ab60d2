// What a user does with servers in the window.
import { until } from '../../support/index.js';
import { startingWith } from '../../support/patterns.js';

export async function openServers(app) {
  await app.press('ctrl+comma');
  await app.click('button', 'Servers');
  await app.waitFor('button', 'Add a server');
}

export async function newChat(app) {
  await app.press('ctrl+n');
  await app.waitFor('heading', 'What shall we work on?');
}

export const card = (app, server) => app.within('article', server);

export const status = (app, server, text) => card(app, server).within('status').waitForText(text);

export async function actOn(app, server, action) {
  await app.click('button', `Actions for ${server}`);
  await app.click('menuitem', action);
}

/** Waits for the keys to arrive too, as a click can overtake them. */
export async function enter(scope, name, text) {
  const field = await scope.fill(['textbox', 'combobox'], name, text);
  const shown = [text, '•'.repeat(text.length)];
  await until(`${name} to be typed`, async () => shown.includes(await field.text()));
}

/** Types `query`, which begins with `/` or `@`, in the empty composer and takes the suggestion of that name. */
export async function pick(app, query, name) {
  await enter(app, 'Message', query);
  await app.click('option', name);
}

/** A text is typed, `true` ticks a box, and `[text]` chooses from a list by typing. */
export async function fillForm(app, form, fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (value === true) await form.click('checkbox', name);
    else if (!Array.isArray(value)) await enter(form, name, value);
    else {
      await tabTo(app, form, name);
      await app.type(value[0]);
      await form.within('combobox', name).waitFor('option', startingWith(value[0]), { selected: true });
    }
  }
}

async function tabTo(app, form, name) {
  const list = await form.waitFor('combobox', name);
  await until(`${name} to take the focus`, async () => {
    const before = await app.focused();
    if ((await list.states()).focused) return true;
    await app.press('Tab');
    await until('the focus to move', async () => (await app.focused())?.name !== before?.name);
  });
}

/** Runs a tool from the composer, through its form if `fields` are given. Gives the scope of its call. */
export async function runTool(app, server, tool, fields) {
  await pick(app, `/${server}/${tool}`, tool);
  if (fields) {
    const form = app.within('dialog');
    await fillForm(app, form, fields);
    await form.click('button', 'Run');
    await app.gone('dialog');
  }
  return app.within('article', `Call of ${tool} on ${server}`);
}
