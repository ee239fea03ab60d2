<script lang="ts">
  import { AppWindow, Paperclip, SquareSlash } from 'lucide';
  import Chip from '../controls/Chip.svelte';
  import Icon from '../controls/Icon.svelte';
  import { isImageName } from '../files/image';
  import Pictures from '../files/Pictures.svelte';
  import type { Message } from '../host/bindings';
  import { t } from '../i18n';
  import { mirror, type Row } from '../state/mirror.svelte';
  import Content from './Content.svelte';
  import MessageEditor from './MessageEditor.svelte';
  import { revising } from './revising.svelte';

  let { row, message }: { row: Row; message: Message } = $props();
  const source = $derived(message.source);
  const origin = $derived(
    source.type === 'view'
      ? t('message.fromView', { server: source.server, tool: mirror.toolTitle(source.server, source.tool) })
      : source.type === 'prompt'
        ? t('message.fromPrompt', { server: source.server, name: source.name })
        : null,
  );
</script>

<article class="stack tight" aria-label={origin ?? t('message.yours')}>
  {#if origin}
    <p class="row caption"><Icon icon={source.type === 'view' ? AppWindow : SquareSlash} size={13} />{origin}</p>
  {/if}
  {#if !row.unfolded && message.attachments.some(isImageName)}<Pictures entry={row.id} />{/if}
  {#if row.id in revising.edits}
    <MessageEditor {row} {message} />
  {:else if message.text}
    <p class={['bubble verbatim', { foreign: origin }]} dir="auto">{message.text}</p>
  {/if}
  {#if message.attachments.length > 0}
    <div class="row wrap end">
      {#each message.attachments as name, index (index)}
        <Chip icon={Paperclip} label={name} expanded={!!row.unfolded} ontoggle={() => (row.unfolded = !row.unfolded)} />
      {/each}
    </div>
    {#if row.unfolded}<div class="attached"><Content entry={row.id} label={t('message.attached')} /></div>{/if}
  {/if}
</article>

<style>
  article {
    align-items: end;
    padding-block: 14px 10px;
  }

  .caption {
    gap: 5px;
  }

  .bubble {
    max-inline-size: 85%;
    padding: 8px 14px;
    border-radius: var(--border-radius-xl);
    background: var(--color-background-tertiary);
    font-size: var(--font-text-lg-size);
    line-height: var(--font-text-lg-line-height);
  }

  .foreign {
    border: var(--border-width-regular) dashed var(--color-border-primary);
    background: none;
  }

  .attached {
    align-self: stretch;
  }
</style>
