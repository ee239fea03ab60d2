<script lang="ts">
  import { Download, Eraser } from 'lucide';
  import IconButton from '../controls/IconButton.svelte';
  import type { Channel, Traffic } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { attempt } from '../state/screen.svelte';
  import FollowingList from './FollowingList.svelte';
  import type { Recording } from './recording.svelte';
  import TrafficDetail from './TrafficDetail.svelte';
  import TrafficRow from './TrafficRow.svelte';

  const CHANNELS: Channel[] = ['model', 'server', 'view'];

  let { recording }: { recording: Recording } = $props();
  let wanted = $state({ model: true, server: true, view: true });
  let errorsOnly = $state(false);
  let search = $state('');
  let opened = $state.raw<Traffic | null>(null);

  const words = $derived(search.toLowerCase().split(/\s+/).filter(Boolean));
  const shown = $derived(
    recording.messages.filter(({ channel, isError, peer, label, preview }) => {
      const text = words.length > 0 ? `${peer} ${label} ${preview}`.toLowerCase() : '';
      return wanted[channel] && (isError || !errorsOnly) && words.every((word) => text.includes(word));
    }),
  );

  function clear() {
    [recording.messages, opened] = [[], null];
  }
</script>

<div class="tools stack tight">
  <div class="row">
    <input class="input grow" type="search" aria-label={t('inspector.filter')} placeholder={t('inspector.filter')} bind:value={search} />
    <IconButton icon={Eraser} label={t('inspector.clear')} onclick={clear} />
    <IconButton
      icon={Download}
      label={t('inspector.export')}
      disabled={shown.length === 0}
      onclick={() => attempt(host('export_traffic', { ids: shown.map(({ id }) => id) }))}
    />
  </div>
  <div class="filters row wrap">
    {#each CHANNELS as channel (channel)}
      <label class="check"><input type="checkbox" bind:checked={wanted[channel]} />{t(`inspector.channel.${channel}`)}</label>
    {/each}
    <label class="check"><input type="checkbox" bind:checked={errorsOnly} />{t('inspector.errorsOnly')}</label>
  </div>
</div>
<FollowingList messages={shown} empty={t(recording.messages.length > 0 ? 'common.noMatch' : 'inspector.noTraffic')}>
  {#snippet row(message)}
    <TrafficRow {message} current={message.id === opened?.id} onclick={() => (opened = message)} />
  {/snippet}
</FollowingList>
{#each opened ? [opened] : [] as message (message.id)}
  <TrafficDetail {message} onclose={() => (opened = null)} />
{/each}

<style>
  .tools {
    flex: none;
    padding: 10px 8px 6px 14px;
    border-block-end: var(--line);
  }

  .filters {
    gap: 0 14px;
  }
</style>
