// The rest of a desktop: another program, a notification service, and files as people have them.
import { Message, sessionBus } from '@jellybrick/dbus-next';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { run, start, stop } from '../../support/processes.js';
import { atEnd, until } from '../../support/waiting.js';

const SERVICE = 'org.freedesktop.Notifications';
const PATH = '/org/freedesktop/Notifications';

export const FILE_SOURCE = { x: 50, y: 50 };

export const xdotool = (app, ...args) => run('xdotool', args.map(String), { env: app.env });

export const isInFront = async (app) => Number((await xdotool(app, 'getactivewindow', 'getwindowpid')).stdout) === app.pid;

/** Gives a function that starts file-source.c in front of the app, for as long as a test runs. */
export async function buildFileSource(app) {
  const program = join(app.home, 'file-source');
  const flags = (await run('pkg-config', ['--cflags', '--libs', 'gtk+-3.0'])).stdout.trim().split(/\s+/);
  const { code, stderr } = await run('cc', [join(import.meta.dirname, 'file-source.c'), '-o', program, ...flags]);
  if (code !== 0) throw new Error(stderr);
  return async (t, ...args) => {
    const child = start(program, args, { env: { ...app.env, NO_AT_BRIDGE: '1' } });
    atEnd(t, () => stop(child));
    await until('the other program to be in front', () => child.output.stdout.includes('active'));
  };
}

/** `calls` has the method and the arguments of each call. A notification's id is its place there, from 1. */
export async function serveNotifications(t, app) {
  const bus = sessionBus({ busAddress: app.env.DBUS_SESSION_BUS_ADDRESS });
  bus.on('error', () => {});
  atEnd(t, () => bus.disconnect());
  const calls = [];
  bus.addMethodHandler((message) => {
    if (message.interface !== SERVICE) return false;
    const id = calls.push([message.member, ...message.body]);
    bus.send(message.member === 'Notify' ? Message.newMethodReturn(message, 'u', [id]) : Message.newMethodReturn(message));
    return true;
  });
  await bus.requestName(SERVICE, 0);
  return { calls, click: (id) => bus.send(Message.newSignal(PATH, SERVICE, 'ActionInvoked', 'us', [id, 'default'])) };
}

/** Answers the open or save dialog that is about to show. */
export async function choosePath(app, path) {
  await app.native.waitFor('button', 'Cancel');
  await until('the dialog to take the keyboard', () => app.native.focused());
  await app.press('ctrl+l');
  // A dialog that is still settling drops keys, and completes paths by itself.
  await until('the path to be typed', async () => {
    const field = await app.native.focused();
    if ((await field?.text()) === path) return true;
    if (field?.role !== 'textbox') await app.press('ctrl+l');
    await app.press('ctrl+a');
    await app.type(path);
  });
  await app.native.waitFor('button', /^(Open|Save)$/, { enabled: true });
  await app.press('Return');
  await app.native.gone('button', 'Cancel');
}

export function saveFile(app, name, content) {
  const path = join(app.home, name);
  writeFileSync(path, content);
  return path;
}

export function png(width, height) {
  const image = new PNG({ width, height });
  image.data.fill(Buffer.from([30, 130, 90, 255]));
  return PNG.sync.write(image, { filterType: 0 });
}

/** One page. A reader finds its objects without an index. */
export function pdf(text) {
  const drawing = `BT /F 12 Tf 20 100 Td (${text}) Tj ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${drawing.length}>>\nstream\n${drawing}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`;
}
