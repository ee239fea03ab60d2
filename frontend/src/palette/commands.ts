/** Everything that the palette can do. */

import { Archive, ArchiveRestore, ChevronRight, ClipboardCopy, Cpu, Settings, SlidersHorizontal, SunMoon } from 'lucide';
import type { Option } from '../controls/Options.svelte';
import { t } from '../i18n';
import { apps, chooseModel, openApp } from '../state/actions';
import { copyDiagnostics } from '../state/diagnostics';
import { backUp, chatActions, currentChat, restoreBackup } from '../state/library';
import { openSettings } from '../state/navigation';
import { preferences } from '../state/preferences.svelte';
import { attempt, screen, SETTINGS_SECTIONS } from '../state/screen.svelte';
import { shortcuts } from '../state/shortcuts';
import { appIcon } from '../views/app-icon';

export function commands(): Option[] {
  const chat = currentChat();
  const withKeys = Object.values(shortcuts).filter((shortcut) => shortcut !== shortcuts.palette && (chat || !shortcut.needsChat));
  return [
    ...withKeys.map(({ label, keys, run }) => ({ name: t(label), icon: ChevronRight, tag: keys[0], choose: run })),
    ...(chat ? chatActions(chat) : []).map(({ label, icon, run }) => ({ name: t('palette.ofChat', { action: label }), icon, choose: run })),
    { name: t('palette.chooseModel'), icon: Cpu, choose: chooseModel },
    { name: t('switches.title'), icon: SlidersHorizontal, choose: () => (screen.dialog = { type: 'switches' }) },
    { name: t('instructions.title'), icon: Settings, choose: () => openSettings('chats') },
    { name: t('backup.create'), icon: Archive, choose: () => attempt(backUp()) },
    { name: t('backup.restore'), icon: ArchiveRestore, choose: () => attempt(restoreBackup()) },
    { name: t('diagnostics.copy'), icon: ClipboardCopy, choose: () => attempt(copyDiagnostics()) },
    ...SETTINGS_SECTIONS.map((section) => ({
      name: t('palette.ofSettings', { section: t(`settings.${section}`) }),
      icon: Settings,
      choose: () => openSettings(section),
    })),
    ...(['system', 'light', 'dark'] as const).map((theme) => ({
      name: t('palette.ofTheme', { theme: t(`theme.${theme}`) }),
      icon: SunMoon,
      choose: () => (preferences.theme.value = theme),
    })),
    // The server's name marks these as not ours.
    ...apps().map((app) => ({
      name: app.tool.title || app.tool.name,
      icon: appIcon(app.tool),
      description: t('common.fromServer', { server: app.server }),
      choose: () => openApp(app),
    })),
  ];
}
