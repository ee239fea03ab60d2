<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, hint, actions, children }: { title: string; hint?: string; actions?: Snippet; children: Snippet } = $props();
</script>

<section class="stack" aria-label={title}>
  <div class="row wrap">
    <div class="heading grow">
      <h2 class="title">{title}</h2>
      {#if hint}<p class="small muted">{hint}</p>{/if}
    </div>
    {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
  </div>
  {@render children()}
</section>

<style>
  .heading {
    flex-basis: 260px;
  }
</style>
