<!-- Text from a server, a view or a model, set apart so that it cannot pass for ours. -->
<script lang="ts">
  /** Laying out megabytes at once would freeze the window, so the rest follows as the reader nears it. */
  const PIECE = 50_000;

  interface Props {
    label: string;
    text: string;
    prose?: boolean;
  }

  let { label, text, prose = false }: Props = $props();
  let shown = $state(PIECE);

  function extend({ currentTarget: box }: { currentTarget: HTMLElement }) {
    if (shown < text.length && box.scrollTop + 3 * box.clientHeight > box.scrollHeight) shown *= 2;
  }
</script>

<div class="stack tight">
  {#if label}<p class="caption verbatim">{label}</p>{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <pre class={['verbatim', { prose }]} tabindex="0" dir={prose ? 'auto' : 'ltr'} onscroll={extend}>{text.slice(0, shown)}</pre>
</div>

<style>
  pre {
    max-block-size: var(--quoted-height, 280px);
    padding: 8px 12px;
    overflow-y: auto;
    border: var(--line);
    border-radius: var(--border-radius-md);
    outline-offset: -2px;
    background: var(--color-background-secondary);
    line-height: var(--font-text-sm-line-height);
  }

  .prose {
    font: inherit;
  }
</style>
