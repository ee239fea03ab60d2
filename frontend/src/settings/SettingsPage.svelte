<script lang="ts">
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { screen, SETTINGS_SECTIONS } from '../state/screen.svelte';
  import AboutSettings from './AboutSettings.svelte';
  import AppearanceSettings from './AppearanceSettings.svelte';
  import AuditLog from './AuditLog.svelte';
  import ChatSettings from './ChatSettings.svelte';
  import ModelSettings from './ModelSettings.svelte';
  import PermissionSettings from './PermissionSettings.svelte';
  import ServerSettings from './ServerSettings.svelte';
</script>

<nav aria-label={t('settings.sections')} {@attach (nav) => nav.querySelector<HTMLElement>('[aria-current="page"]')?.focus()}>
  <div class="column row">
    {#each SETTINGS_SECTIONS as section (section)}
      <button type="button" aria-current={section === screen.settings ? 'page' : undefined} onclick={() => (screen.settings = section)}>
        {t(`settings.${section}`)}
      </button>
    {/each}
  </div>
</nav>

{#key screen.settings}
  <div class="page">
    <div class="column stack">
      {#if !mirror.setup}
        <p class="muted">{t('common.loading')}</p>
      {:else if screen.settings === 'servers'}
        <ServerSettings setup={mirror.setup} />
      {:else if screen.settings === 'models'}
        <ModelSettings setup={mirror.setup} />
      {:else if screen.settings === 'chats'}
        <ChatSettings />
      {:else if screen.settings === 'permissions'}
        <PermissionSettings setup={mirror.setup} />
      {:else if screen.settings === 'audit'}
        <AuditLog />
      {:else if screen.settings === 'appearance'}
        <AppearanceSettings />
      {:else}
        <AboutSettings />
      {/if}
    </div>
  </div>
{/key}

<style>
  nav {
    flex: none;
    border-block-end: var(--line);
  }

  nav .row {
    /* The buttons' padding keeps a focus ring off their text. */
    position: relative;
    inset-inline-start: -6px;
    flex-wrap: wrap;
    gap: 0 clamp(0px, 2.6vw - 12px, 12px);
  }

  button {
    flex: none;
    padding: 8px 6px;
    border-block-end: 2px solid transparent;
    outline-offset: -2px;
    color: var(--color-text-tertiary);
    font-weight: var(--font-weight-medium);
  }

  button:hover,
  button[aria-current] {
    color: var(--color-text-primary);
  }

  button[aria-current] {
    border-color: currentcolor;
  }

  .page {
    flex: 1;
    padding-inline-start: 10px;
    overflow: hidden scroll;
  }

  .page .column {
    gap: 32px;
    inline-size: min(100% + 20px - 2 * var(--gutter), var(--column));
    padding-block: 24px 40px;
  }
</style>
