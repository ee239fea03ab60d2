<!-- The whole of a result, or of a message's attachments. -->
<script lang="ts">
  import { File, Link } from 'lucide';
  import Button from '../controls/Button.svelte';
  import ExternalLink from '../controls/ExternalLink.svelte';
  import Icon from '../controls/Icon.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import { host } from '../host/door';
  import { formatBytes, t } from '../i18n';
  import { partOf } from './content';

  const PAGE = 20;

  let { entry, label }: { entry: number; label: string } = $props();
  let shown = $state(PAGE);
  const request = $derived(host('content', { entry }));
</script>

<Loaded {request}>
  {#snippet children(blocks)}
    <div class="stack tight">
      <p class="caption">{label}</p>
      {#each blocks.slice(0, shown).map(partOf) as part, index (index)}
        {#if part.type === 'text'}
          <Quoted label={part.name} text={part.text} />
        {:else if part.type === 'link'}
          <div class="item row small">
            <Icon icon={Link} />
            <div class="grow">
              <p class="strong verbatim">{part.name}</p>
              <p class="verbatim"><ExternalLink href={part.uri}>{part.uri}</ExternalLink></p>
              <p class="muted verbatim">{part.description}</p>
            </div>
          </div>
        {:else if part.type === 'file'}
          <div class="item row small">
            <Icon icon={File} />
            <span class="grow verbatim">{part.name}</span>
            <span class="muted verbatim">{part.mimeType} {formatBytes(part.bytes)}</span>
          </div>
        {:else if part.type === 'image'}
          <img src={part.url} alt={part.name || t('content.image')} />
        {:else}
          <audio src={part.url} controls preload="none" aria-label={part.name || t('content.audio')}></audio>
        {/if}
      {/each}
      {#if blocks.length > shown}<Button label={t('common.showMore')} onclick={() => (shown *= 4)} />{/if}
    </div>
  {/snippet}
</Loaded>

<style>
  .item {
    gap: 10px;
    padding: 8px 12px;
    border: var(--line);
    border-radius: var(--border-radius-md);
  }

  img {
    align-self: start;
    max-inline-size: 100%;
    max-block-size: 420px;
    border: var(--line);
    border-radius: var(--border-radius-md);
    object-fit: contain;
  }
</style>
