/** Joins the shell to the host: events come in, and the environment goes out. */

import { attachFile, drag } from '../files/attach.svelte';
import type { Event } from '../host/bindings';
import { host, nativeWindow, subscribe } from '../host/door';
import { t } from '../i18n';
import { handleSurfaceInput, resumeAfterDialog } from '../surfaces/input';
import { callForAttention } from './attention';
import { environment, themeChoice } from './environment.svelte';
import { mirror } from './mirror.svelte';
import { openChat, reopenLastChat } from './navigation';
import { preferences } from './preferences.svelte';
import { attempt, screen } from './screen.svelte';
import { shortcutKeys } from './shortcuts';

let restored = false;

/** The window asks for a start afresh if the page keeps crashing, which its chat may be the cause of. */
function resume(): void {
  if (location.search !== '?afresh') return reopenLastChat();
  openChat(null);
  screen.toast(t('banner.crashed'));
}

function receive(event: Event): void {
  mirror.apply(event);
  callForAttention(event);
  switch (event.event) {
    case 'chats':
      if (!restored) resume();
      restored = true;
      break;
    case 'showChat':
      openChat(event.chat);
      break;
    case 'activity':
      if (event.chat === mirror.chat) screen.announcement = t(event.activity.type === 'idle' ? 'chat.finished' : 'chat.working');
      break;
    case 'problem':
      screen.toast(event.message);
      break;
    case 'dragging':
      drag.hasFiles = event.files;
      break;
    case 'fileOffered':
      attachFile(event.name, event.base64);
      break;
    case 'surfaceInput':
      handleSurfaceInput(event.input);
      break;
  }
}

export async function connect(): Promise<void> {
  await subscribe(receive);
  $effect.root(() => {
    $effect(() => attempt(host('set_environment', { environment: environment() })));
    $effect(() => attempt(nativeWindow({ command: 'zoom', factor: preferences.zoom.value })));
    $effect(() => {
      const choice = themeChoice();
      const background = environment().variables['--color-background-primary'] ?? '';
      attempt(nativeWindow({ command: 'theme', theme: choice === 'system' ? null : choice, background }));
    });
    $effect(() => {
      if (!screen.dialog) attempt(resumeAfterDialog());
    });
  });
  // Lets the effects send their first values ahead of `announce`.
  await Promise.resolve();
  await Promise.all([host('announce'), nativeWindow({ command: 'shortcuts', keys: shortcutKeys })]);
}
