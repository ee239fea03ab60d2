import { Message, Variant } from '@jellybrick/dbus-next';

const PATH = '/org/freedesktop/portal/desktop';
const SETTINGS = 'org.freedesktop.portal.Settings';
const [NAMESPACE, KEY] = ['org.freedesktop.appearance', 'color-scheme'];

/** Serves the desktop's colour scheme as xdg-desktop-portal does. Gives a function that changes it, or says it again. */
export async function servePortal(bus, theme) {
  const scheme = () => new Variant('u', theme === 'dark' ? 1 : 2);
  bus.addMethodHandler((message) => {
    if (message.interface !== SETTINGS || message.member !== 'Read' || message.body[1] !== KEY) return false;
    bus.send(Message.newMethodReturn(message, 'v', [new Variant('v', scheme())]));
    return true;
  });
  await bus.requestName('org.freedesktop.portal.Desktop', 0);
  return (next = theme) => {
    theme = next;
    bus.send(Message.newSignal(PATH, SETTINGS, 'SettingChanged', 'ssv', [NAMESPACE, KEY, scheme()]));
  };
}
