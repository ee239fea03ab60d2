<!-- The host's frame around a view, the same in every position. -->
<script lang="ts">
  import type { Attachment } from 'svelte/attachments';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { takeFocusIfMoved } from './moving';
  import ViewBody from './ViewBody.svelte';
  import ViewHeader from './ViewHeader.svelte';
  import ViewNotices from './ViewNotices.svelte';

  /** `mover` makes the frame's name a handle. */
  let { view, mover }: { view: View; mover?: Attachment<HTMLElement> } = $props();

  const title = $derived(mirror.toolTitle(view.server, view.tool));
  const inline = $derived(view.position === 'inline');
  const folded = $derived(inline && view.collapsed);
  const bare = $derived(inline && !folded && view.prefersBorder === false && view.phase.type !== 'failed');
</script>

<section
  class={['frame card', { fills: !inline, bare }]}
  aria-label={t('view.label', { title, server: view.server })}
  tabindex="-1"
  {@attach takeFocusIfMoved(view.id)}
>
  <ViewHeader {view} {title} {mover} />
  {#if !folded}
    <ViewBody {view} {title} />
    <ViewNotices {view} />
  {/if}
</section>

<style>
  /* A surface has square corners, so it keeps clear of the frame's round ones. */
  .frame {
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 4px;
    outline: 0;
    container-type: inline-size;
  }

  .fills {
    flex: 1;
    min-inline-size: 0;
    min-block-size: 0;
  }

  .bare {
    border-color: transparent;
  }
</style>
