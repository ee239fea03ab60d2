<!-- The tabs that are about one view. -->
<script lang="ts">
  import { RotateCw, Wrench } from 'lucide';
  import IconButton from '../controls/IconButton.svelte';
  import { host } from '../host/door';
  import { formatTime, t } from '../i18n';
  import { actOnView } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { attempt } from '../state/screen.svelte';
  import Console from './Console.svelte';
  import type { Recording } from './recording.svelte';
  import { inspector } from './state.svelte';
  import Trial from './Trial.svelte';
  import ViewFacts from './ViewFacts.svelte';

  let { recording }: { recording: Recording } = $props();

  const views = $derived([...mirror.views.values()].sort((a, b) => a.id - b.id));
  const view = $derived(views.find(({ id }) => id === inspector.picked) ?? views.at(-1));
  const messages = $derived(recording.messages.filter((message) => message.view === view?.id));

  $effect(() => {
    inspector.shown = view?.id ?? null;
  });

  function nameOf({ id, server, tool }: (typeof views)[number]): string {
    const time = formatTime(mirror.row(id)?.entry.createdAt ?? 0, 'medium');
    return t('inspector.viewName', { title: mirror.toolTitle(server, tool), server, time });
  }
</script>

{#if view}
  <div class="tools row">
    <select class="input grow truncate" aria-label={t('inspector.view')} bind:value={() => view.id, (id) => (inspector.picked = id)}>
      {#each views as each (each.id)}<option value={each.id}>{nameOf(each)}</option>{/each}
    </select>
    <IconButton icon={RotateCw} label={t('inspector.reload')} onclick={() => actOnView(view.id, { type: 'reload' })} />
    <IconButton icon={Wrench} label={t('inspector.devtools')} disabled={view.surface === null} onclick={() => attempt(host('open_devtools', { view: view.id }))} />
  </div>
  {#key view.id}
    {#if inspector.tab === 'console'}
      <Console {view} {messages} />
    {:else if inspector.tab === 'try'}
      <div class="body stack"><Trial {view} /></div>
    {:else if inspector.tab !== 'traffic'}
      <div class="body stack"><ViewFacts {view} latest={messages.at(-1)?.id} /></div>
    {/if}
  {/key}
{:else}
  <div class="body"><p class="empty">{t('inspector.noView')}</p></div>
{/if}

<style>
  .tools {
    flex: none;
    padding: 10px 8px 10px 14px;
    border-block-end: var(--line);
  }

  .body {
    --gap: 16px;
    flex: 1 1 0;
    padding: 14px;
    overflow-y: auto;
  }
</style>
