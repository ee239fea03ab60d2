<!-- A formula. Until it is drawn, or if it cannot be, its source shows. -->
<script lang="ts" module>
  let library = $state.raw<typeof import('./maths')>();
</script>

<script lang="ts">
  import type { MathsToken } from './maths-syntax';

  let { token }: { token: MathsToken } = $props();
  if (!library) void import('./maths').then((loaded) => (library = loaded));

  const tex = $derived(token.tex);
  const display = $derived(token.display);
  const drawn = $derived(library?.mathsOf(tex, display));
</script>

{#if drawn}
  <span class={['maths', { display }]} dir="ltr" {@attach (holder) => holder.replaceChildren(drawn)}></span>
{:else}
  <span class={['verbatim', { display }]}>{token.raw.trim()}</span>
{/if}

<style>
  /* Few systems have a font with which brackets and sums can stretch. */
  @font-face {
    font-family: 'STIX Two Math';
    src: url('@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2');
  }

  /* Nothing in a formula can be drawn outside its own box. */
  .maths {
    display: inline-flex;
    max-inline-size: 100%;
    padding: 2px 1px;
    overflow: auto hidden;
    contain: paint;
    font-size: 1.1em;
  }

  .display {
    display: block;
    padding-block: 6px;
  }

  .maths :global(math) {
    font-family: 'STIX Two Math', math;
  }

  /* In place of Temml's own font, which is not bundled. */
  .maths :global(:is(.mathscr, .tml-prime)) {
    font-family: inherit;
  }

  /* This font's prime is already small and raised. */
  .maths :global(.tml-prime) {
    transform: translateY(0.35em) scale(1.3);
  }
</style>
