// Where what the engine offers is not what a view should get.

import { report } from './host';

export function refuseClipboardWrites(): void {
  const refuse = () =>
    Promise.reject(
      new DOMException('Writing to the clipboard needs `clipboardWrite` in `_meta.ui.permissions`.', 'NotAllowedError'),
    );
  if ('Clipboard' in window) Object.assign(Clipboard.prototype, { write: refuse, writeText: refuse });

  const { execCommand } = Document.prototype;
  Document.prototype.execCommand = function (command, ...rest) {
    return !/^(copy|cut)$/i.test(command) && execCommand.call(this, command, ...rest);
  };
}

/** No CSP directive covers peer connections. */
export function removePeerConnections(): void {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);
}

/** The sandbox drops these in silence, which leaves a button that seems to do nothing. */
export function reportDialogs(): void {
  for (const [name, answer] of Object.entries({ alert: undefined, confirm: false, prompt: null, print: undefined })) {
    Reflect.set(window, name, () => {
      report('unsupported', { feature: `window.${name}` });
      return answer;
    });
  }
}
