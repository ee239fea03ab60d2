import { IntlMessageFormat } from 'intl-messageformat';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../../support/workspace.js';

/** Gives `say(key, values)`, the shell's words in a language. Its catalogues hold no types, so they run as they are. */
export async function wordsOf(language) {
  const folder = join(repository, 'frontend/src/i18n', language);
  const messages = {};
  for (const file of readdirSync(folder).filter((name) => name !== 'index.ts')) {
    const module = await import(`data:text/javascript,${encodeURIComponent(readFileSync(join(folder, file), 'utf8'))}`);
    Object.assign(messages, ...Object.values(module));
  }
  return (key, values) => (values ? new IntlMessageFormat(messages[key], language).format(values) : messages[key]);
}
