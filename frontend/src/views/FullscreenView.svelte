<script lang="ts">
  import { X } from 'lucide';
  import { untrack } from 'svelte';
  import IconButton from '../controls/IconButton.svelte';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import Markdown from '../markdown/Markdown.svelte';
  import { mirror } from '../state/mirror.svelte';
  import { screen } from '../state/screen.svelte';
  import { Follower } from '../transcript/follow.svelte';
  import { moveView } from './moving';
  import ViewFrame from './ViewFrame.svelte';

  let { view }: { view: View } = $props();

  const follower = new Follower();
  // The transcript is out of sight, so a reply that comes meanwhile is shown under the view.
  let seen = $state(untrack(() => mirror.rows?.at(-1)?.id ?? 0));
  const latest = $derived(mirror.rows?.at(-1)?.entry);
  const reply = $derived(latest && latest.id > seen && latest.body.kind === 'reply' ? latest.body : null);

  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key === 'Escape' && !event.defaultPrevented && !screen.dialog && !screen.popup) moveView(view.id, 'inline');
  }
</script>

<svelte:window onkeydown={leaveOnEscape} />

<div class="fullscreen stack">
  <ViewFrame {view} />
  {#if latest && reply && (reply.text || reply.state.type === 'failed')}
    <section class="reply column row" aria-label={t('reply.label')}>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
      <div class="text grow" tabindex="0" {@attach follower.attach}>
        <div>
          {#key latest.id}<Markdown text={reply.text} streaming={reply.state.type === 'streaming'} />{/key}
          {#if reply.state.type === 'failed'}<p class="toned verbatim" data-tone="danger">{reply.state.reason}</p>{/if}
        </div>
      </div>
      <IconButton icon={X} label={t('common.dismiss')} onclick={() => (seen = latest.id)} />
    </section>
  {/if}
</div>

<style>
  .fullscreen {
    position: absolute;
    inset: 10px 10px 6px;
    gap: 8px;
  }

  .reply {
    align-items: start;
  }

  .text {
    max-block-size: 120px;
    overflow-y: auto;
  }
</style>
