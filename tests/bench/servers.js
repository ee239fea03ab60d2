// The two servers that every host gets, each with the tool that opens its view.
import { join } from 'node:path';
import { officialServer } from '../support/index.js';

const script = (name, ...args) => ({ command: process.execPath, args: [join(import.meta.dirname, name), ...args] });
const official = officialServer('budget-allocator');

export const probe = { entry: script('probe-server.js'), tool: 'small' };
/** The probe, with `count` plain tools in place of its own. */
export const withTools = (prefix, count) => script('probe-server.js', prefix, String(count));
export const budget = {
  entry: script('tap.js', official.command, ...official.args),
  tool: 'get-budget-data',
  title: 'Get Budget Data',
};
