/** What the user does with whole chats. */

import { Braces, FileDown, Pencil, Pin, PinOff, Trash2 } from 'lucide';
import type { Chat, ExportFormat } from '../host/bindings';
import { host } from '../host/door';
import { t } from '../i18n';
import { mirror } from './mirror.svelte';
import { focusComposer, openChat } from './navigation';
import { notes } from './notes.svelte';
import { attempt, screen, type MenuItem } from './screen.svelte';

export function currentChat(): Chat | undefined {
  return mirror.chats?.find(({ id }) => id === mirror.chat);
}

/** In the order of the sidebar. */
export function listedChats(): Chat[] {
  return (mirror.chats ?? []).toSorted((a, b) => Number(b.pinned) - Number(a.pinned));
}

export function stepChat(direction: 1 | -1): void {
  const chats = listedChats();
  const next = chats[chats.findIndex(({ id }) => id === mirror.chat) + direction];
  if (next) openChat(next.id);
}

export function stopTurn(): void {
  if (mirror.chat !== null) attempt(host('stop', { chat: mirror.chat }));
}

async function deleteChat({ id: chat, title }: Chat): Promise<void> {
  const wasOpen = chat === mirror.chat;
  await host('delete_chat', { chat });
  // The drawer would cover the way back.
  screen.drawer = false;
  if (!screen.settings) focusComposer();
  const undo = () => attempt(host('undelete_chat', { chat }).then(() => wasOpen && openChat(chat)));
  const extend = () => attempt(host('extend_undo', { chat }));
  notes.add({ text: t('chat.deleted', { title }), action: { label: t('chat.undo'), run: undo, extend } });
}

export function noteSaved(path: string | null): void {
  if (path !== null) notes.add({ text: t('chat.savedTo', { path }) });
}

export async function backUp(): Promise<void> {
  noteSaved(await host('back_up'));
}

export async function restoreBackup(): Promise<void> {
  const path = await host('choose_backup');
  if (path !== null) notes.add({ text: t('backup.restored', { count: await host('restore_backup', { path }) }) });
}

export function chatActions(chat: Chat): MenuItem[] {
  const exportAs = (format: ExportFormat) => () => attempt(host('export_chat', { chat: chat.id, format }).then(noteSaved));
  return [
    { label: t('chat.rename'), icon: Pencil, run: () => (screen.dialog = { type: 'rename', chat }) },
    {
      label: t(chat.pinned ? 'chat.unpin' : 'chat.pin'),
      icon: chat.pinned ? PinOff : Pin,
      run: () => attempt(host('pin_chat', { chat: chat.id, pinned: !chat.pinned })),
    },
    { label: t('chat.exportMarkdown'), icon: FileDown, run: exportAs('markdown') },
    { label: t('chat.exportJson'), icon: Braces, run: exportAs('json') },
    { label: t('common.delete'), icon: Trash2, danger: true, run: () => attempt(deleteChat(chat)) },
  ];
}
