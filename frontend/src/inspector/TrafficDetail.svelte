<script lang="ts">
  import { X } from 'lucide';
  import Button from '../controls/Button.svelte';
  import CopyButton from '../controls/CopyButton.svelte';
  import Field from '../controls/Field.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import type { Traffic } from '../host/bindings';
  import { host } from '../host/door';
  import { formatBytes, t } from '../i18n';
  import { enterChat } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { Task } from '../state/task.svelte';
  import { describe } from './wording';

  let { message, onclose }: { message: Traffic; onclose: () => void } = $props();
  const request = $derived(host('traffic_detail', { id: message.id }));
  const task = new Task();
  let edited = $state<string | null>(null);

  async function send(text: string) {
    const resend = () => enterChat(host('resend', { chat: mirror.chat, id: message.id, arguments: JSON.parse(text) }));
    if (await task.run(resend)) edited = null;
  }
</script>

<section class="stack" aria-label={t('inspector.detail')}>
  <div class="row">
    <h2 class="grow verbatim">{describe(message)}</h2>
    <IconButton icon={X} label={t('inspector.closeDetail')} onclick={onclose} />
  </div>
  <Loaded {request}>
    {#snippet children({ message: text, call })}
      {#if call && edited !== null}
        <Field label={t('inspector.arguments', { tool: call.tool })} error={task.error ?? undefined} hint={t('inspector.resendHint')}>
          {#snippet children(control)}
            <textarea class="input code" rows="6" dir="ltr" spellcheck="false" {...control} bind:value={edited} {@attach (box) => box.focus()}></textarea>
          {/snippet}
        </Field>
        <div class="row end">
          <Button compact label={t('common.cancel')} onclick={() => (edited = null)} />
          <Button compact primary label={t('inspector.resend')} disabled={task.busy} onclick={() => send(edited ?? '')} />
        </div>
      {:else}
        <div class="row">
          <span class="caption grow">{formatBytes(message.bytes)}</span>
          {#if call}<Button compact label={t('inspector.edit')} onclick={() => (edited = call.arguments)} />{/if}
          <CopyButton {text} label={t('inspector.copy')} />
        </div>
        <Quoted label="" {text} />
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    --gap: 6px;
    --quoted-height: none;
    flex: 0 0 50%;
    padding: 8px 8px 12px 14px;
    overflow-y: auto;
    border-block-start: var(--outline);
  }
</style>
