import { flushSync, mount, unmount } from 'svelte';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { host } from '../host/door';
import { mirror } from '../state/mirror.svelte';
import { screen } from '../state/screen.svelte';
import { DEAF_MS } from './guard.svelte';
import QuestionCard from './QuestionCard.svelte';

vi.mock('../host/door', () => ({ host: vi.fn(async () => {}), nativeWindow: async () => {} }));

const FRAME_MS = 20;
const MINUTE = 60_000;
const question = {
  id: 1,
  chat: 1,
  expiresAt: 15 * MINUTE,
  server: 'shop',
  caller: 'model',
  subject: { type: 'call', tool: 'pay', arguments: '{}', claimsReadOnly: true },
  access: [{ key: 'origin', kind: 'origin', name: 'https://a.example', ticked: true }],
  viewTools: [{ key: 'tool', kind: 'tool', name: 'refund', ticked: false }],
  scopes: ['once', 'always'],
  changes: [{ what: 'tool', before: 'same\nold', after: 'same\nnew' }],
};

let card;
let top;

function wait(milliseconds) {
  flushSync();
  vi.advanceTimersByTime(milliseconds);
  flushSync();
}

const button = (name) => [...document.querySelectorAll('button')].find(({ textContent }) => textContent.trim() === name);
const press = (name) => button(name).dispatchEvent(new MouseEvent('pointerdown', { bubbles: true }));
const release = (name) => button(name).dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 1 }));
const answers = () => host.mock.calls.filter(([command]) => command === 'answer').map(([, { answer }]) => answer);

function click(name) {
  press(name);
  release(name);
}

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  mirror.questions = [];
  host.mockClear();
  top = 0;
  vi.spyOn(Element.prototype, 'getBoundingClientRect').mockImplementation(() => ({ x: 0, y: top }));
  card = mount(QuestionCard, { target: document.body, props: { question, waiting: 0 } });
  flushSync();
  dispatchEvent(new Event('scroll'));
});

afterEach(() => unmount(card));

test('it is deaf for half a second, and then answers', () => {
  wait(DEAF_MS - FRAME_MS);
  click('Allow once');
  click('Deny');
  expect(answers()).toEqual([]);
  wait(2 * FRAME_MS);
  click('Allow once');
  expect(answers()).toMatchObject([{ allow: true, scope: 'once' }]);
});

test('a press that began too early does not count, however late it ends', () => {
  press('Allow once');
  wait(2 * DEAF_MS);
  release('Allow once');
  expect(answers()).toEqual([]);
});

test.each([
  ['moved', () => (top = 30)],
  ['been uncovered', () => [{ type: 'launcher' }, null].forEach((dialog) => flushSync(() => (screen.dialog = dialog)))],
])('it is deaf again when it has %s', (_, disturb) => {
  wait(2 * DEAF_MS);
  disturb();
  click('Allow once');
  expect(answers()).toEqual([]);
  wait(DEAF_MS + FRAME_MS);
  click('Allow once');
  expect(answers()).toHaveLength(1);
});

test('the answer carries what was ticked', () => {
  wait(2 * DEAF_MS);
  for (const box of document.querySelectorAll('input')) box.click();
  click('Allow always');
  expect(answers()).toEqual([{ allow: true, scope: 'always', readOnlyTools: true, refused: ['origin'], content: null }]);
});

test('one answer denies the calls of the same tool, and no others', async () => {
  const others = [{}, {}, { chat: 2 }, { server: 'bank' }, { caller: 'view' }, { subject: { ...question.subject, tool: 'list' } }];
  expect(button('Deny all 3')).toBeUndefined();
  mirror.questions = [question, ...others.map((other, index) => ({ ...question, id: index + 2, ...other }))];
  wait(2 * DEAF_MS);
  click('Deny all 3');
  await vi.advanceTimersByTimeAsync(0);
  expect(host.mock.calls.map(([, { question, answer }]) => `${question} ${answer.allow}`)).toEqual(['2 false', '3 false', '1 false']);
});

test('it warns before it expires, and offers more time', () => {
  wait(12 * MINUTE);
  expect(button('More time')).toBeUndefined();
  wait(MINUTE);
  expect(screen.announcement).toMatch(/within two minutes/);
  click('More time');
  expect(host).toHaveBeenCalledWith('extend_questions');
});

test('a change is shown line by line', () => {
  expect(['del', 'ins'].map((tag) => document.querySelector(`${tag} code`).textContent)).toEqual(['old', 'new']);
});
