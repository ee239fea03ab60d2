<!-- The whole of a result, or of a message's attachments. -->
<script lang="ts">
  import { File, Link } from 'lucide';
  import { draftOf } from '../composer/drafts.svelte';
  import Button from '../controls/Button.svelte';
  import ExternalLink from '../controls/ExternalLink.svelte';
  import Icon from '../controls/Icon.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import { host } from '../host/door';
  import { formatBytes, t } from '../i18n';
  import { noteSaved } from '../state/library';
  import { mirror } from '../state/mirror.svelte';
  import { focusComposer } from '../state/navigation';
  import { attempt } from '../state/screen.svelte';
  import { partOf } from './content';

  const PAGE = 20;

  /** `server` is where the resources that it links to can be read. */
  let { entry, label, server }: { entry: number; label: string; server?: string } = $props();
  let shown = $state(PAGE);
  const request = $derived(host('content', { entry }));

  function attach(server: string, { uri, name }: { uri: string; name: string }) {
    draftOf(mirror.chat).attach({ server, uri, name: name || uri });
    focusComposer();
  }
</script>

{#snippet save(index: number)}
  <Button compact label={t('content.save')} onclick={() => attempt(host('save_content', { entry, index }).then(noteSaved))} />
{/snippet}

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
            {#if server && !/^(https?|ui):/i.test(part.uri)}
              <Button compact label={t('template.attach')} onclick={() => attach(server, part)} />
            {/if}
          </div>
        {:else if part.type === 'file'}
          <div class="item row small">
            <Icon icon={File} />
            <span class="grow verbatim">{part.name}</span>
            <span class="muted verbatim">{part.mimeType} {formatBytes(part.bytes)}</span>
            {@render save(index)}
          </div>
        {:else}
          <div class="media row wrap">
            {#if part.type === 'image'}
              <img src={part.url} alt={part.name || t('content.image')} />
            {:else}
              <audio src={part.url} controls preload="metadata" aria-label={part.name || t('content.audio')}></audio>
            {/if}
            {@render save(index)}
          </div>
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

  .media {
    align-items: end;
  }

  /* The engine's controls are light on a translucent bar. */
  audio {
    border-radius: var(--border-radius-md);
    max-inline-size: 100%;
    background: black;
  }

  img {
    max-inline-size: 100%;
    max-block-size: 420px;
    border: var(--line);
    border-radius: var(--border-radius-md);
    object-fit: contain;
  }
</style>
