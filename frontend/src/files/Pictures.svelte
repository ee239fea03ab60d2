<!-- The images of a message that was sent. -->
<script lang="ts">
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { partOf } from '../transcript/content';

  let { entry }: { entry: number } = $props();
  const request = $derived(host('content', { entry }));
</script>

<div class="row wrap end">
  {#await request then blocks}
    {#each blocks as block, index (index)}
      {const part = $derived(partOf(block))}
      {#if part.type === 'image'}<img src={part.url} alt={String(Object(block).name ?? t('content.image'))} />{/if}
    {/each}
  {/await}
</div>

<style>
  div {
    /* Holds the place, so that the transcript does not jump when they arrive. */
    min-block-size: 120px;
    max-inline-size: 85%;
  }

  img {
    max-inline-size: min(240px, 100%);
    block-size: 120px;
    border: var(--line);
    border-radius: var(--border-radius-lg);
    object-fit: cover;
  }
</style>
