<script lang="ts">
  import Banners from './chat/Banners.svelte';
  import ChatPage from './chat/ChatPage.svelte';
  import TitleBar from './chat/TitleBar.svelte';
  import Toasts from './controls/Toasts.svelte';
  import { drag } from './files/attach.svelte';
  import DropZone from './files/DropZone.svelte';
  import { inspector } from './inspector/state.svelte';
  import Sidebar from './sidebar/Sidebar.svelte';
  import { theme } from './state/environment.svelte';
  import { preferences } from './state/preferences.svelte';
  import { screen } from './state/screen.svelte';
  import { handleShortcut } from './state/shortcuts';
  import { noteTab } from './surfaces/input';
  import { applyTheme } from './theme/tokens';

  $effect.pre(() => applyTheme(theme()));

  const drawer = $derived(screen.narrow.current && screen.drawer);

  /** Anywhere else, the engine's menu offers Back and Reload. */
  function keepMenuForText(event: MouseEvent) {
    const editable = event.target instanceof Element && event.target.matches('input, textarea');
    if (!editable && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window onkeydown={handleShortcut} onkeydowncapture={noteTab} oncontextmenu={keepMenuForText} />

<div class={['app', { stacked: screen.narrow.current }]}>
  {#if screen.narrow.current ? drawer : preferences.sidebar.value}<Sidebar {drawer} />{/if}
  <main inert={drawer}>
    <TitleBar />
    <Banners />
    <Toasts />
    {#if screen.settings}
      {#await import('./settings/SettingsPage.svelte') then { default: SettingsPage }}<SettingsPage />{/await}
    {:else}
      <ChatPage />
    {/if}
  </main>
  {#if inspector.open}
    {#await import('./inspector/Inspector.svelte') then { default: Inspector }}<Inspector />{/await}
  {/if}
</div>

{#if screen.popup}
  {#await import('./controls/Popups.svelte') then { default: Popups }}
    {#key screen.popup}<Popups popup={screen.popup} />{/key}
  {/await}
{/if}
{#if screen.dialog}
  {#await import('./dialogs/Dialogs.svelte') then { default: Dialogs }}
    {#key screen.dialog}<Dialogs dialog={screen.dialog} />{/key}
  {/await}
{/if}
{#if drag.hasFiles}<DropZone />{/if}
<p class="visually-hidden" role="status">{screen.announcement}</p>

<style>
  .app {
    position: fixed;
    inset: 0;
    display: flex;
  }

  .stacked {
    flex-direction: column;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-inline-size: 0;
    min-block-size: 0;
  }
</style>
