<script lang="ts">
  import Notice from '../controls/Notice.svelte';
  import type { Change } from '../host/bindings';
  import { t } from '../i18n';
  import { difference } from './difference';

  let { change }: { change: Change } = $props();

  function showFirstChange(box: HTMLElement) {
    box.scrollTop = (box.querySelector<HTMLElement>('del, ins')?.offsetTop ?? 0) - 40;
  }
</script>

<div class="stack tight">
  <Notice tone="warning" text={t(`change.${change.what}`)} />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <div class="lines" tabindex="0" dir="ltr" {@attach showFirstChange}>
    {#each difference(change.before, change.after) as { kind, text }, index (index)}
      {#if kind === 'same'}
        <code class="verbatim muted">{text}</code>
      {:else}
        <svelte:element this={kind === 'added' ? 'ins' : 'del'} class={kind} data-tone={kind === 'added' ? 'success' : 'danger'}>
          <span class="visually-hidden">{t(`change.${kind}`)}</span><code class="verbatim">{text}</code>
        </svelte:element>
      {/if}
    {/each}
  </div>
</div>

<style>
  .lines {
    position: relative;
    max-block-size: 180px;
    padding-block: 4px;
    overflow-y: auto;
    border: var(--line);
    border-radius: var(--border-radius-md);
    outline-offset: -2px;
    line-height: var(--font-text-sm-line-height);
  }

  code {
    display: block;
    padding-inline: 24px 8px;
  }

  .added,
  .removed {
    display: block;
    background: var(--tone-background);
    color: var(--tone-text);
    text-decoration: none;
  }

  .added::before,
  .removed::before {
    position: absolute;
    left: 8px;
    content: '+';
  }

  .removed::before {
    content: '−';
  }
</style>
