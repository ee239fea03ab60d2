import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { centreOf, holds, intersect } from './desktop/geometry.js';
import { outline, roleOf, textOf } from './desktop/reading.js';
import { contains, isNamed, show } from './patterns.js';
import { roleNumbers } from './roles.js';
import { NotYet, unlessGone, until } from './waiting.js';

/** A control that has not moved for this long is still. */
const STILL_MS = 60;

const describe = (role, name) => `${role} ${show(name)}`.trim();

/** Tries again if the tree changed under `read`. */
const settled = async (what, read) => (await until(what, async () => [await read()]))[0];

export class Scope {
  #roots;
  #input;

  /** `roots` gives a list of `{ node, page, included }`. The node itself is searched only if `included`. */
  constructor(roots, input) {
    this.#roots = roots;
    this.#input = input;
  }

  async #matches(role, name, states) {
    const roles = role === '*' ? [] : [role].flat();
    const search = { roles: roleNumbers(roles), states };
    const ifMatching = async (place) => {
      const actual = await place.node.name();
      if (!isNamed(actual, name)) return undefined;
      const found = { ...place, included: false, name: actual, role: await roleOf(place.node) };
      return role === '*' || roles.includes(found.role) ? found : undefined;
    };
    const under = async (root) => {
      const nodes = [...(root.included && !states ? [root.node] : []), ...(await root.node.descendants(search))];
      return Promise.all(nodes.map((node) => unlessGone(ifMatching({ ...root, node }))));
    };
    const found = (await Promise.all((await this.#roots()).map(under))).flat().filter(Boolean);
    return [...new Map(found.map((place) => [place.node.key, place])).values()];
  }

  async #elements(...query) {
    return (await this.#matches(...query)).map((place) => new Element(place, this.#input));
  }

  findAll(role, name) {
    return settled(`a search for ${describe(role, name)}`, () => this.#elements(role, name));
  }

  async find(role, name) {
    return (await this.findAll(role, name))[0];
  }

  async #withStates(role, name, states) {
    const wanted = Object.entries(states);
    for (const element of await this.#elements(role, name)) {
      const actual = wanted.length ? await element.states() : {};
      if (wanted.every(([state, value]) => actual[state] === value)) return element;
    }
  }

  waitFor(role, name, states = {}) {
    const what = `${describe(role, name)} ${Object.keys(states).length ? JSON.stringify(states) : ''}`.trim();
    return until(what, () => this.#withStates(role, name, states));
  }

  async gone(role, name) {
    await until(`${describe(role, name)} to go`, async () => (await this.#matches(role, name)).length === 0);
  }

  text() {
    return settled('text', async () => {
      const texts = await Promise.all((await this.#roots()).map(({ node }) => textOf(node)));
      return texts
        .join('\n')
        .replaceAll('\u00a0', ' ')
        .replace(/ *\n\s*/g, '\n')
        .trim();
    });
  }

  async waitForText(pattern) {
    return (
      await until(`the text ${show(pattern)}`, () => this.text().then((text) => contains(text, pattern) && [text]))
    )[0];
  }

  async textGone(pattern) {
    await until(`the text ${show(pattern)} to go`, async () => !contains(await this.text(), pattern));
  }

  /** Gives the element that it clicked. */
  click(role, name) {
    return until(`${describe(role, name)} to be clickable`, async () => {
      const element = await this.#withStates(role, name, { enabled: true });
      await element?.clickIfStill();
      return element;
    });
  }

  async fill(role, name, text) {
    const element = await this.click(role, name);
    await until(`${describe(role, name)} to take the focus`, async () => (await element.states()).focused);
    // An empty password field reads as its placeholder.
    const placeholder = (await element.attributes())['placeholder-text'];
    const content = () => element.text().then((shown) => (shown === placeholder ? '' : shown));
    // WebKit queues keys apart from clicks, so either can overtake the other.
    await until(`${describe(role, name)} to be emptied`, async () => {
      if (!(await element.exists()) || (await content()).trim() === '') return true;
      await this.#input.press('ctrl+a', 'BackSpace');
    });
    await this.#input.type(text);
    const letters = (words) => [...words.replace(/\s/g, '')].length;
    const isTyped = async () => !(await element.exists()) || letters(await content()) >= letters(text);
    await until(`${show(text)} to be typed`, isTyped);
    return element;
  }

  within(role, name) {
    return new Scope(() => this.#matches(role, name), this.#input);
  }

  focused() {
    return settled('the focus', async () => (await this.#elements('*', undefined, ['focused'])).at(-1));
  }

  tree() {
    return settled('the tree', async () =>
      (await Promise.all((await this.#roots()).map(({ node }) => outline(node)))).join(''),
    );
  }

  surface() {
    return until("a view's surface", async () => (await this.#roots())[0]?.page.surface());
  }
}

class Element extends Scope {
  #place;
  #input;

  constructor(place, input) {
    super(async () => [place], input);
    this.#place = place;
    this.#input = input;
    this.role = place.role;
    this.name = place.name;
    this.key = place.node.key;
  }

  states() {
    return this.#place.node.states();
  }

  attributes() {
    return this.#place.node.attributes();
  }

  /** False once it has left the page. */
  async exists() {
    return (await unlessGone(this.states()))?.defunct === false;
  }

  rect() {
    return this.#place.node.extents();
  }

  async centre() {
    return centreOf(await this.rect());
  }

  async reveal() {
    await until(`${describe(this.role, this.name)} to show`, () => this.#stillPoint());
  }

  async click(...query) {
    if (query.length) return super.click(...query);
    const clicked = async () => (await this.states()).enabled && this.clickIfStill();
    await until(`${describe(this.role, this.name)} to be clickable`, clicked);
    return this;
  }

  async clickIfStill() {
    await this.#input.clickAt(await this.#stillPoint());
    return true;
  }

  /** Scrolls towards it, and gives its centre if that shows and is at rest. */
  async #stillPoint() {
    const { node, page } = this.#place;
    if (page) await node.scrollIntoView();
    const rect = await this.rect();
    if (rect.width <= 0 || rect.height <= 0) throw new NotYet('it has no size');
    let point = centreOf(rect);
    if (page) {
      const { rect: view, clip } = await page.surface();
      const whole = page.isView ? view : clip;
      point = centreOf(intersect(rect, whole));
      if (!holds(whole, point)) throw new NotYet('it lies outside its page');
      if (page.isView && !holds(clip, point)) await this.#scrollTranscript(clip, point);
    }
    await sleep(STILL_MS);
    if (!isDeepStrictEqual(rect, await this.rect())) throw new NotYet('it is moving');
    return point;
  }

  async #scrollTranscript(clip, point) {
    if (clip.height <= 2) throw new NotYet('its view is out of sight');
    // Beside the view, which might use the wheel itself.
    await this.#input.wheel({ x: clip.x - 6, y: centreOf(clip).y }, point.y < clip.y ? -1 : 1);
    throw new NotYet('that part of its view is scrolled out');
  }
}
