<!-- Says what the turn is waiting for, when no row does. -->
<script lang="ts">
  import type { Body } from '../host/bindings';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';

  let { chat, last }: { chat: number; last: Body | undefined } = $props();

  const activity = $derived(mirror.activity(chat));
  const rowIsBusy = $derived(
    last?.kind === 'call' ? ['waiting', 'running'].includes(last.state.type) : last?.kind === 'reply' && last.text !== '',
  );
</script>

<p class="row small muted">
  {#if activity.type === 'waitingForServers'}
    <span class="dot" data-tone="warning"></span>
    <span class="truncate">{t('chat.waitingForServers', { count: activity.servers.length, names: activity.servers.join(', ') })}</span>
  {:else if activity.type === 'summarising'}
    <span class="dot" data-tone="info"></span>{t('chat.summarising')}
  {:else if activity.type === 'working' && !rowIsBusy}
    <span class="dot" data-tone="info"></span>{t('chat.thinking')}
  {/if}
</p>

<style>
  p {
    block-size: 28px;
  }
</style>
