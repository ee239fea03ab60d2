// Packs the release binary for this platform into target/release/bundle, with Tauri's bundler.
import { run } from '@tauri-apps/cli';
import { mkdirSync, mkdtempDisposableSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { linuxConfig } from './linux.js';
import { thirdPartyNotices } from './notices.js';
import { cargo, repository } from './tools.js';

const COMMON = {
  bundle: {
    active: true,
    category: 'Productivity',
    shortDescription: 'desktop MCP host with live, isolated views',
    longDescription: [
      'Vitrine connects any language model to your MCP servers. Tools answer with',
      'live views (MCP Apps). Each view runs in a process of its own, and reaches',
      'only the origins that it declared and you allowed.',
    ].join('\n'),
  },
};

const documents = ({ licence, notices }) => ({ [licence]: 'LICENSE.txt', [notices]: 'THIRD-PARTY-NOTICES.txt' });

const PLATFORMS = {
  linux: linuxConfig,
  darwin: (contents) => ({
    bundle: {
      targets: ['app', 'dmg'],
      resources: documents(contents),
      macOS: {
        // With no signature at all, macOS calls a downloaded app damaged.
        signingIdentity: process.env.APPLE_SIGNING_IDENTITY ?? '-',
        entitlements: join(import.meta.dirname, 'entitlements.plist'),
      },
    },
  }),
  win32: (contents) => ({ bundle: { targets: ['nsis'], resources: documents(contents) } }),
};

// The bundler keeps the modes of the files that it is given or makes.
process.umask(0o022);
process.chdir(join(repository, 'src-tauri'));
using staging = mkdtempDisposableSync(join(tmpdir(), 'vitrine-package-'));

function stage(name, text) {
  const file = join(staging.path, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

const release = join(cargo.target_directory, 'release');
const config = PLATFORMS[process.platform]({
  binary: join(release, 'vitrine'),
  licence: stage('LICENSE', readFileSync(join(repository, 'LICENSE'))),
  notices: stage('notices.txt', await thirdPartyNotices()),
  stage,
});
rmSync(join(release, 'bundle'), { recursive: true, force: true });
const configs = [COMMON, config].flatMap((each) => ['--config', JSON.stringify(each)]);
await run(['bundle', '--ci', '--no-binary-patching', ...configs], 'tauri');
