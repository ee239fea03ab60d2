<script lang="ts">
  import { ArrowLeft, PanelLeft } from 'lucide';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { focusComposer, toggleSidebar } from '../state/navigation';
  import { preferences } from '../state/preferences.svelte';
  import { screen } from '../state/screen.svelte';

  const chat = $derived(mirror.chats?.find(({ id }) => id === mirror.chat));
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
  {/if}
</header>

<style>
  header {
    flex: none;
    block-size: 44px;
    padding-inline: 10px;
  }

  .ruled {
    border-block-end: var(--line);
  }
</style>
