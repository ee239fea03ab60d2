// Finds the webviews in the app's window. GTK's part of the tree is served by the app, and each page by its own process.
import { TITLE_MARK } from '../fixture/page.js';
import { NotYet, raceClock, unlessGone } from '../waiting.js';

/** A view that takes longer than this to answer is left out, until it does. */
const PATIENCE = 5000;

/** The toolkit's side of one webview. */
class Page {
  constructor(webview, root, isView) {
    Object.assign(this, { webview, root, isView });
  }

  /** The page's own document, or with `depth` 1 that of the frame in it. */
  async document(depth) {
    const DOCUMENT = 95;
    let level = [this.root];
    while (level.length) {
      const roles = await Promise.all(level.map((node) => node.role()));
      const document = level[roles.indexOf(DOCUMENT)];
      if (document && depth-- === 0) return document;
      level = (await Promise.all(level.map((node) => node.children()))).flat();
    }
    throw new NotYet('the page has not loaded');
  }

  async surface() {
    const [viewport] = await this.root.children();
    if (!viewport) throw new NotYet('the page has not loaded');
    // GTK answers for a webview with the rectangle of its container.
    const [rect, clip] = await Promise.all([viewport.extents(), this.webview.extents()]);
    return { rect, clip };
  }
}

/** `path` is the index of each child on the way to `node`. */
async function pagesUnder(node, path = []) {
  const children = await node.children();
  const root = children.find(({ owner }) => owner !== node.owner) ?? (!children.length && (await node.embeddedPage()));
  // A view's container follows the shell in their overlay. Pages join the tree in any order.
  if (root) return [new Page(node, root, path.at(-2) > 0)];
  return (await Promise.all(children.map((child, index) => pagesUnder(child, [...path, index])))).flat();
}

/** Each method gives the roots of a scope: `{ node, page }`. */
export class Pages {
  #findApplication;
  #application;
  #shell;
  #unanswered = new Map();

  constructor(accessibility, pid) {
    this.#findApplication = () => accessibility.application(pid);
  }

  async windows() {
    this.#application ??= await this.#findApplication();
    return this.#application.children();
  }

  async #all() {
    const [main] = await this.windows();
    return main ? pagesUnder(main) : [];
  }

  async shell() {
    const page = (this.#shell ??= (await this.#all()).find(({ isView }) => !isView));
    if (!page) throw new NotYet('the window has no shell');
    try {
      return [{ page, node: await page.document(0) }];
    } catch (error) {
      // Its process may have been replaced.
      this.#shell = undefined;
      throw error;
    }
  }

  async native() {
    return (await this.windows()).slice(1).map((node) => ({ node, included: true }));
  }

  async views() {
    return (await Promise.all(await this.#lookUps())).filter(Boolean);
  }

  /** The first view to answer for which `wanted({ title, id })` holds. */
  async view(wanted) {
    const ifWanted = async (lookUp) => {
      const view = await lookUp;
      if (!view || !wanted(view)) throw new NotYet();
      return [view];
    };
    return Promise.any((await this.#lookUps()).map(ifWanted)).catch(() => []);
  }

  async #lookUps() {
    const views = (await this.#all()).filter(({ isView }) => isView);
    return views.map((page) => {
      const { key } = page.root;
      if (!this.#unanswered.has(key)) {
        // A spare webview holds no view.
        const lookUp = unlessGone(lookUpView(page)).finally(() => this.#unanswered.delete(key));
        this.#unanswered.set(
          key,
          raceClock(lookUp, PATIENCE, () => {}),
        );
      }
      return this.#unanswered.get(key);
    });
  }
}

async function lookUpView(page) {
  const node = await page.document(1);
  const title = await node.documentTitle();
  return { page, node, title: title.replace(TITLE_MARK, ''), id: title.match(TITLE_MARK)?.[1] };
}
