// The keyboard and the pointer, as real X events.

const BUTTONS = { left: 1, right: 3, wheelUp: 4, wheelDown: 5 };
const DRAG_STEPS = 8;

const move = ({ x, y }) => ['mousemove', Math.round(x), Math.round(y)];

export class Input {
  #xdotool;

  constructor(desktop) {
    this.#xdotool = (...args) => desktop.xdotool(...args);
  }

  async type(text) {
    for (const [, ascii, other] of text.matchAll(/([ -~]+)|([^])/gu)) {
      if (ascii) await this.#xdotool('type', '--delay', 0, '--', ascii);
      else if (other === '\n') await this.press('shift+Return');
      // GTK's entry by code point. xdotool would remap a key, and map it back before a busy app has looked.
      else await this.press('ctrl+shift+u', ...other.codePointAt(0).toString(16), 'space');
    }
  }

  async press(...keys) {
    await this.#xdotool('key', '--delay', 0, ...keys);
  }

  async moveTo(point) {
    await this.#xdotool(...move(point));
  }

  async clickAt(point, button = 'left') {
    await this.#xdotool(...move(point), 'mousedown', BUTTONS[button], 'mouseup', BUTTONS[button]);
  }

  async drag(from, to) {
    const path = Array.from({ length: DRAG_STEPS }, (_, step) => {
      const between = (axis) => from[axis] + ((to[axis] - from[axis]) * (step + 1)) / DRAG_STEPS;
      return ['sleep', 0.02, ...move({ x: between('x'), y: between('y') })];
    });
    await this.#xdotool(...move(from), 'mousedown', BUTTONS.left, ...path.flat(), 'mouseup', BUTTONS.left);
  }

  async wheel(point, notches) {
    const button = notches < 0 ? BUTTONS.wheelUp : BUTTONS.wheelDown;
    await this.#xdotool(...move(point), 'click', '--repeat', Math.abs(notches), '--delay', 20, button);
  }
}
