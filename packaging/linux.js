// What the .deb and the .rpm hold, and what they depend on. The libraries are read from the binary.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { outputOf } from './tools.js';

/** The engine of Safari 17, for which the frontend is built. */
const OLDEST_WEBKIT = '2.42';
const PROGRAMS = ['bubblewrap', 'xdg-dbus-proxy', 'xdg-utils'];
const compression = { type: 'xz', level: 6 };
const desktopTemplate = join(import.meta.dirname, 'vitrine.desktop');

function debianLibraries(binary, stage) {
  // The tool insists on a source package around it.
  const control = stage('debian/control', 'Source: vitrine\n\nPackage: vitrine\nArchitecture: any\n');
  const found = outputOf('dpkg-shlibdeps', ['-O', binary], dirname(dirname(control)));
  const libraries = found.trim().replace('shlibs:Depends=', '').split(', ');
  const webkit = 'libwebkit2gtk-4.1-0';
  return [...libraries.filter((library) => !library.startsWith(webkit)), `${webkit} (>= ${OLDEST_WEBKIT})`];
}

/** By file name, as each distribution has its own names for the packages. */
function rpmLibraries(binary) {
  const headers = outputOf('objdump', ['--private-headers', binary]);
  const bits = /file format elf64/.test(headers) ? '(64bit)' : '';
  const needed = headers.matchAll(/NEEDED +(\S+)/g).map(([, name]) => (bits ? `${name}()${bits}` : name));
  const [glibc] = headers.match(/GLIBC_[\d.]+/g).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const webkits = ['webkit2gtk4.1', 'libwebkit2gtk-4_1-0'].map((name) => `(${name} >= ${OLDEST_WEBKIT} if ${name})`);
  return [...needed, `libc.so.6(${glibc})${bits}`, ...webkits];
}

export function linuxConfig({ binary, licence, notices, stage }) {
  const completions = (shell) => stage(`completions.${shell}`, outputOf(binary, ['completions', shell]));
  const files = {
    '/usr/share/bash-completion/completions/vitrine': completions('bash'),
    '/usr/share/fish/vendor_completions.d/vitrine.fish': completions('fish'),
    '/usr/share/icons/hicolor/scalable/apps/vitrine.svg': join(import.meta.dirname, '../src-tauri/icons/icon.svg'),
  };
  const rpm = {
    desktopTemplate,
    depends: [...rpmLibraries(binary), ...PROGRAMS],
    recommends: ['ca-certificates'],
    compression,
    files: {
      ...files,
      '/usr/share/zsh/site-functions/_vitrine': completions('zsh'),
      '/usr/share/licenses/vitrine/LICENSE': licence,
      '/usr/share/licenses/vitrine/THIRD-PARTY-NOTICES.txt': notices,
    },
  };
  // Only a system of Debian's family knows which of its packages hold the libraries.
  const deb = existsSync('/etc/debian_version') && {
    desktopTemplate,
    section: 'net',
    compression,
    depends: [...debianLibraries(binary, stage), ...PROGRAMS],
    recommends: ['ca-certificates'],
    files: {
      ...files,
      '/usr/share/zsh/vendor-completions/_vitrine': completions('zsh'),
      '/usr/share/doc/vitrine/copyright': licence,
      '/usr/share/doc/vitrine/THIRD-PARTY-NOTICES.txt': notices,
    },
  };
  const linux = deb ? { deb, rpm } : { rpm };
  // It names the desktop entry, which Wayland finds by the window's app id.
  return { productName: 'vitrine', bundle: { targets: Object.keys(linux), linux } };
}
