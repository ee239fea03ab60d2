<!-- What can be done with the message in a row, and with the turn that ends in it. -->
<script lang="ts">
  import { Pencil, RefreshCw } from 'lucide';
  import CopyButton from '../controls/CopyButton.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import Usage from '../models/Usage.svelte';
  import { attemptWithModel } from '../state/actions';
  import { mirror, type Row } from '../state/mirror.svelte';
  import { focusComposer } from '../state/navigation';
  import { revising } from './revising.svelte';
  import { repliesIn, turnEndingAt } from './turns';
  import Versions from './Versions.svelte';

  let { chat, rows, row, index }: { chat: number; rows: Row[]; row: Row; index: number } = $props();

  const idle = $derived(mirror.activity(chat).type === 'idle');
  const last = $derived(index === rows.length - 1);
  const body = $derived(row.entry.body);
  const start = $derived(last && !idle ? null : turnEndingAt(rows, index));

  function regenerate(entry: number) {
    attemptWithModel(host('regenerate', { chat, entry }));
    focusComposer();
  }
</script>

{#if body.kind === 'message' && !(row.id in revising.edits)}
  <div class="actions own row end">
    <span class="on-demand row">
      {#if body.text}<CopyButton text={body.text} label={t('message.copy')} />{/if}
      {#if body.source.type === 'user'}<IconButton icon={Pencil} label={t('message.edit')} onclick={() => revising.edit(row)} />{/if}
    </span>
    <Versions {chat} after={rows[index - 1]?.id ?? 0} shown={row.id} />
  </div>
{/if}
{#if start !== null}
  {const message = $derived(rows[start].id)}
  {const text = $derived(repliesIn(rows.slice(start, index + 1)))}
  <div class="actions row">
    <Versions {chat} after={message} shown={rows[start + 1]?.id ?? Infinity} />
    <span class={['row', { 'on-demand': !last }]}>
      {#if text}<CopyButton {text} label={t('reply.copy')} />{/if}
      <IconButton icon={RefreshCw} label={t('reply.regenerate')} disabled={!idle} onclick={() => regenerate(message)} />
      <Usage rows={rows.slice(start, index + 1)} />
    </span>
  </div>
{/if}

<style>
  .actions {
    position: relative;
    margin-block: -4px -2px;
    margin-inline-start: -6px;
  }

  .own {
    margin-block: -8px -6px;
  }

  .row {
    gap: 0;
  }

  @media (hover: hover) {
    :global([data-entry]:not(:hover, :focus-within)) .on-demand {
      opacity: 0;
    }
  }
</style>
