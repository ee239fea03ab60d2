<script lang="ts">
  import { LayoutGrid, Search, Settings, SquarePen, type IconNode } from 'lucide';
  import Icon from '../controls/Icon.svelte';
  import { t } from '../i18n';
  import { summarise } from '../settings/server-status';
  import { mirror } from '../state/mirror.svelte';
  import { openSettings } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import { shortcuts, type Shortcut } from '../state/shortcuts';
  import { curtain } from '../surfaces/placement';
  import ChatList from './ChatList.svelte';

  let { drawer }: { drawer: boolean } = $props();
  const servers = $derived(summarise(mirror.servers));

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key === 'Escape' && !screen.popup && !screen.dialog) screen.drawer = false;
  }
</script>

<svelte:window onkeydowncapture={closeOnEscape} />

{#snippet command(icon: IconNode, { label, keys, run }: Shortcut, current = false)}
  <button type="button" class="option" aria-current={current} aria-keyshortcuts={keys[0].replace('Ctrl', 'Control')} onclick={run}>
    <Icon {icon} /><span class="grow">{t(label)}</span><span class="keys caption" aria-hidden="true">{keys[0]}</span>
  </button>
{/snippet}

{#if drawer}
  <button type="button" class="scrim" aria-label={t('sidebar.close')} onclick={() => (screen.drawer = false)} {@attach curtain}></button>
{/if}
<nav class={{ drawer }} aria-label={t('sidebar.label')} {@attach (nav) => void (drawer && nav.querySelector('button')?.focus())}>
  <p class="brand">{t('app.name')}</p>
  <div class="group">
    {@render command(SquarePen, shortcuts.newChat)}
    {@render command(Search, shortcuts.search)}
    {@render command(LayoutGrid, shortcuts.launcher)}
  </div>
  <ChatList />
  <div class="group foot">
    <button type="button" class="option" onclick={() => openSettings('servers')}>
      <span class="status"><span class="dot" data-tone={servers.tone}></span></span>
      <span class="grow truncate">{servers.text}</span>
    </button>
    {@render command(Settings, shortcuts.settings, screen.settings !== null)}
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: 244px;
    border-inline-end: var(--line);
    background: var(--color-background-secondary);
  }

  .drawer {
    position: fixed;
    z-index: 20;
    inset-block: 0;
    box-shadow: var(--shadow-lg);
  }

  .scrim {
    position: fixed;
    z-index: 20;
    inset: 0;
    inline-size: 100%;
    background: var(--scrim);
    cursor: default;
  }

  .brand {
    padding: 12px 18px;
    font-size: var(--font-heading-sm-size);
    font-weight: var(--font-weight-semibold);
  }

  .group {
    padding: 0 8px 8px;
  }

  .foot {
    padding-block-start: 8px;
    border-block-start: var(--line);
    color: var(--color-text-secondary);
  }

  .status {
    display: grid;
    place-items: center;
    inline-size: 16px;
  }

  .option:not(:hover, :focus-visible) .keys {
    display: none;
  }
</style>
