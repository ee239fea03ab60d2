/** Calls the user back to a confirmation. The desktop may keep or forward a notification, so it names no server, tool or chat. */

import type { Event } from '../host/bindings';
import { desktop } from '../host/door';
import { t } from '../i18n';
import { mirror } from './mirror.svelte';
import { attempt } from './screen.svelte';

let waiting = 0;

/** For each event, once the mirror has it. */
export function callForAttention({ event }: Event): void {
  if (event !== 'question' && event !== 'questionClosed') return;
  const count = mirror.questions.length;
  if (count > waiting) attempt(desktop({ command: 'notify', text: t('notification.waiting'), action: t('banner.showQuestion') }));
  else if (count === 0) attempt(desktop({ command: 'withdrawNotification' }));
  waiting = count;
}
