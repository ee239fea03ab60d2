// A view lies on the chat's own background, where text that was coloured for the other theme cannot be read.

const CLEAR = 'rgba(0, 0, 0, 0)';

/** Gives such a view, if it has no background, the one that it would have in a browser. */
export function backUnreadableText(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  let backing: Animation | undefined;
  const update = () => {
    backing?.cancel();
    const root = document.documentElement;
    const styles = [root, document.body ?? root].map((element) => getComputedStyle(element));
    if (styles.some((style) => style.backgroundColor !== CLEAR || style.backgroundImage !== 'none')) return;
    if (isLight(styles[1]?.color ?? '') !== !dark.matches) return;
    // An animation sets the colour without touching the page's markup or style sheets.
    backing = root.animate({ backgroundColor: 'Canvas' }, { fill: 'forwards' });
  };
  addEventListener('DOMContentLoaded', () => {
    const changes = new MutationObserver(update);
    changes.observe(document.documentElement, { attributes: true });
    if (document.body) changes.observe(document.body, { attributes: true });
    changes.observe(document.head, { childList: true });
    dark.addEventListener('change', update);
    addEventListener('load', update);
    update();
  });
}

/** Undefined for a colour in a newer notation, whose author has likely thought of themes. */
function isLight(colour: string): boolean | undefined {
  const channels = /^rgba?\((\d+), (\d+), (\d+)/.exec(colour)?.slice(1);
  return channels && channels.reduce((sum, channel) => sum + Number(channel), 0) > 3 * 127;
}
