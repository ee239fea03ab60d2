<script lang="ts">
  import { ArrowLeft, Bug, PanelLeft, Search } from 'lucide';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import MenuButton from '../controls/MenuButton.svelte';
  import { finder } from '../find/finder.svelte';
  import { t } from '../i18n';
  import { inspector } from '../inspector/state.svelte';
  import { chatActions, currentChat } from '../state/library';
  import { focusComposer, toggleSidebar } from '../state/navigation';
  import { preferences } from '../state/preferences.svelte';
  import { screen } from '../state/screen.svelte';

  const chat = $derived(currentChat());
</script>

<header class={['row', { ruled: chat && !screen.settings }]}>
  <IconButton
    icon={PanelLeft}
    label={t('sidebar.toggle')}
    aria-expanded={screen.narrow.current ? screen.drawer : preferences.sidebar.value}
    onclick={toggleSidebar}
  />
  {#if screen.settings}
    <h1 class="grow truncate">{t('settings.title')}</h1>
    <Button quiet compact icon={ArrowLeft} label={t('settings.back')} onclick={focusComposer} />
  {:else if chat}
    <h1 class="grow truncate"><bdi>{chat.title}</bdi></h1>
    <IconButton icon={Search} label={t('find.title')} onclick={() => finder.open()} />
    <MenuButton label={t('chat.ownActions')} items={chatActions(chat)} />
  {/if}
  <span class="inspect row">
    <IconButton icon={Bug} label={t('inspector.title')} aria-expanded={inspector.open} onclick={() => inspector.toggle()} />
  </span>
</header>

<style>
  header {
    flex: none;
    block-size: 44px;
    padding-inline: 10px;
  }

  .inspect {
    margin-inline-start: auto;
  }

  .ruled {
    border-block-end: var(--line);
  }
</style>
