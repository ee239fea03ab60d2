<!-- A sentence that needs attention, with the buttons that deal with it. -->
<script lang="ts">
  import { CircleAlert, Info, TriangleAlert } from 'lucide';
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  const ICONS = { neutral: Info, info: Info, warning: TriangleAlert, danger: CircleAlert };

  interface Props {
    tone: keyof typeof ICONS;
    text: string;
    /** A command, an error or other text that is not ours. */
    detail?: string | null;
    children?: Snippet;
  }

  let { tone, text, detail, children }: Props = $props();
</script>

<div class="notice small" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
  <div class="message">
    <span class="toned"><Icon icon={ICONS[tone]} /></span>
    <div class="stack tight grow">
      <p class="verbatim">{text}</p>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
      {#if detail}<pre class="verbatim" tabindex="0">{detail}</pre>{/if}
    </div>
  </div>
  {#if children}<div class="row wrap">{@render children()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 6px 12px;
    min-block-size: 38px;
    padding: 6px 8px 6px 12px;
    border-radius: var(--border-radius-md);
    background: var(--tone-background);
  }

  .message {
    display: flex;
    flex: 1 1 240px;
    gap: 8px;
    min-inline-size: 0;
    padding-block: 4px;
  }

  .toned {
    display: flex;
    padding-block-start: 1px;
  }

  pre {
    max-block-size: 90px;
    overflow-y: auto;
    color: var(--color-text-secondary);
  }
</style>
