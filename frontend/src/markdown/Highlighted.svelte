<!-- Code, which is coloured once it is near the screen. -->
<script lang="ts">
  import type { Run } from './highlight';

  /** While code streams in, its new end stays plain for this long, or longer if colouring is slow. */
  const AGAIN_AFTER_MS = 250;
  const REST_PER_WORK = 20;
  /** In characters. What follows stays plain, in pieces, so that a new line lays out only the last piece again. */
  const COLOURED = 30_000;
  const PIECE = 3000;

  let props: { code: string; language?: string } = $props();
  const pieces = $derived(inPieces(props.code));
  const code = $derived(pieces[0]);
  const language = $derived(props.language?.split(/[\s:,{]/)[0].toLowerCase());

  let seen = $state(false);
  let resting = $state(false);
  let coloured = $state.raw({ code: '', runs: [] as Run[], length: 0 });
  const shown = $derived(code.startsWith(coloured.code) ? coloured : { runs: [], length: 0 });

  function inPieces(text: string): string[] {
    const pieces = [];
    for (let start = 0; start < text.length || start === 0; ) {
      const end = text.indexOf('\n', start + (start === 0 ? COLOURED : PIECE)) + 1 || Infinity;
      pieces.push(text.slice(start, end));
      start = end;
    }
    return pieces;
  }

  function watch(element: HTMLElement) {
    if (!language) return;
    const observer = new IntersectionObserver((entries) => (seen = entries.at(-1)!.isIntersecting));
    observer.observe(element);
    return () => observer.disconnect();
  }

  async function colour(language: string) {
    resting = true;
    const { highlight } = await import('./highlight');
    const began = performance.now();
    const runs = highlight(code, language);
    coloured = { code, runs, length: runs.reduce((length, { text }) => length + text.length, 0) };
    setTimeout(() => (resting = false), Math.max(AGAIN_AFTER_MS, REST_PER_WORK * (performance.now() - began)));
  }

  $effect(() => {
    if (seen && language && !resting && coloured.code !== code) void colour(language);
  });
</script>

<span class="code" {@attach watch}>{#each shown.runs as { text, kind }, index (index)}<span class={kind}>{text}</span>{/each}{code.slice(shown.length)}</span>{#each pieces.slice(1) as piece, index (index)}<span class="code">{piece}</span>{/each}

<style>
  .code {
    display: block;
  }

  .code :global(:is(.hljs-comment, .hljs-quote, .hljs-meta)) {
    color: var(--color-text-tertiary);
  }

  .code :global(:is(.hljs-keyword, .hljs-doctag, .hljs-name, .hljs-selector-tag, .hljs-deletion)) {
    color: var(--color-text-danger);
  }

  .code :global(:is(.hljs-string, .hljs-regexp, .hljs-addition)) {
    color: var(--color-text-success);
  }

  .code :global(:is(.hljs-title, .hljs-section, .hljs-attr, .hljs-attribute, .hljs-selector-class, .hljs-selector-id)) {
    color: var(--color-text-info);
  }

  .code :global(:is(.hljs-number, .hljs-literal, .hljs-type, .hljs-built_in, .hljs-symbol, .hljs-variable, .hljs-bullet)) {
    color: var(--color-text-warning);
  }
</style>
