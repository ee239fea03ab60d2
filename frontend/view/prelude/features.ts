// Takes away what the engine offers and the view was not given.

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
