import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { repository } from './workspace.js';

export const pages = globSync(['*.md', 'docs/*.md', 'tests/README.md'], { cwd: repository });

/** A page's Markdown tokens of one type, in order. */
export function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(repository, page), 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

export const examplesOf = (page, language) =>
  tokensOf(page, 'code')
    .filter(({ lang }) => lang === language)
    .map(({ text }) => `${text}\n`);

/** The words of a command after the program's name. */
export const argumentsOf = (command) =>
  [...command.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([word, single, double]) => single ?? double ?? word).slice(1);
