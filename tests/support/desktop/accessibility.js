// AT-SPI over D-Bus. Its interfaces are described in at-spi2-core's xml folder.
import { DBusError, Message } from '@jellybrick/dbus-next';
import { STATES } from '../roles.js';
import { NotYet } from '../waiting.js';

const REGISTRY = 'org.a11y.atspi.Registry';
const MATCH = { all: 1, any: 2 };
const SCREEN_COORDINATES = 0;
const CANONICAL_ORDER = 1;
const SCROLL_ANYWHERE = 6;

export class Accessibility {
  constructor(bus, scale) {
    Object.assign(this, { bus, scale });
  }

  async call(destination, path, name, member, signature, body) {
    try {
      return (await this.bus.call(new Message({ destination, path, interface: name, member, signature, body })))
        .body[0];
    } catch (error) {
      // Objects and whole processes come and go between two calls.
      throw error instanceof DBusError ? new NotYet(`${member}: ${error.text}`) : error;
    }
  }

  #askBus(member, name) {
    return this.call('org.freedesktop.DBus', '/org/freedesktop/DBus', 'org.freedesktop.DBus', member, 's', [name]);
  }

  hasRegistry() {
    return this.#askBus('NameHasOwner', REGISTRY);
  }

  async application(pid) {
    for (const node of await new Accessible(this, REGISTRY, '/org/a11y/atspi/accessible/root').children()) {
      if ((await this.#askBus('GetConnectionUnixProcessID', node.owner).catch(() => 0)) === pid) return node;
    }
    throw new NotYet('the app is not on the accessibility bus');
  }
}

const isNull = ([, path]) => path === '/org/a11y/atspi/null';

function bitSet(bits, words) {
  const set = new Int32Array(words);
  for (const bit of bits) set[bit >> 5] |= 1 << (bit & 31);
  return [...set];
}

class Accessible {
  #service;

  constructor(service, owner, path) {
    Object.assign(this, { owner, path, key: owner + path });
    this.#service = service;
  }

  #call(name, member, signature, ...body) {
    return this.#service.call(this.owner, this.path, `org.a11y.atspi.${name}`, member, signature, body);
  }

  #nodes(references) {
    return references
      .filter((each) => !isNull(each))
      .map(([owner, path]) => new Accessible(this.#service, owner, path));
  }

  async name() {
    const property = ['org.a11y.atspi.Accessible', 'Name'];
    return (await this.#service.call(this.owner, this.path, 'org.freedesktop.DBus.Properties', 'Get', 'ss', property))
      .value;
  }

  role() {
    return this.#call('Accessible', 'GetRole');
  }

  attributes() {
    return this.#call('Accessible', 'GetAttributes');
  }

  async children() {
    return this.#nodes(await this.#call('Accessible', 'GetChildren'));
  }

  /** GTK does not list the page in a webview among its children, but gives it by index. */
  async embeddedPage() {
    return this.#nodes([await this.#call('Accessible', 'GetChildAtIndex', 'i', 0)])[0];
  }

  async states() {
    const words = await this.#call('Accessible', 'GetState');
    const isSet = (bit) => Boolean(words[bit >> 5] & (1 << (bit & 31)));
    return Object.fromEntries(Object.entries(STATES).map(([state, bit]) => [state, isSet(bit)]));
  }

  /** With U+FFFC for each embedded child. Undefined if it is not the kind of thing that has text. */
  ownText() {
    return this.#call('Text', 'GetText', 'ii', 0, -1).catch(() => undefined);
  }

  /** Whether it stands as U+FFFC in the text around it. */
  async isEmbedded() {
    return (await this.#call('Accessible', 'GetInterfaces')).includes('org.a11y.atspi.Hyperlink');
  }

  documentTitle() {
    return this.#call('Document', 'GetAttributeValue', 's', 'Title');
  }

  /** In screen pixels. */
  async extents() {
    const extents = await this.#call('Component', 'GetExtents', 'u', SCREEN_COORDINATES);
    const [x, y, width, height] = extents.map((value) => value * this.#service.scale);
    return { x, y, width, height };
  }

  scrollIntoView() {
    return this.#call('Component', 'ScrollTo', 'u', SCROLL_ANYWHERE);
  }

  /** All below it that have one of the `roles`, if any are given, and all of the `states`. */
  async descendants({ roles = [], states = [] }) {
    const stateSet = bitSet(
      states.map((state) => STATES[state]),
      2,
    );
    const roleMatch = roles.length ? MATCH.any : MATCH.all;
    const rule = [stateSet, MATCH.all, {}, MATCH.all, bitSet(roles, 5), roleMatch, [], MATCH.all, false];
    return this.#nodes(
      await this.#call('Collection', 'GetMatches', '(aiia{ss}iaiiasib)uib', rule, CANONICAL_ORDER, 0, true),
    );
  }
}
