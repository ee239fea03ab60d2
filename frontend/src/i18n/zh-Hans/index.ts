/** Simplified Chinese. A model made this translation, and no native speaker has reviewed it. */

import type { MessageKey } from '..';
import { chat } from './chat';
import { daily } from './daily';
import { inspector } from './inspector';
import { models } from './models';
import { questions } from './questions';
import { settings } from './settings';
import { views } from './views';

export const translation: Record<MessageKey, string> = { ...chat, ...daily, ...inspector, ...models, ...questions, ...settings, ...views };
