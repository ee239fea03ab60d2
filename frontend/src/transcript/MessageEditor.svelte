<script lang="ts">
  import Button from '../controls/Button.svelte';
  import { isComposing } from '../controls/keys';
  import Notice from '../controls/Notice.svelte';
  import type { Message } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { mirror, type Row } from '../state/mirror.svelte';
  import { focusComposer } from '../state/navigation';
  import { Task } from '../state/task.svelte';
  import { revising } from './revising.svelte';

  let { row, message }: { row: Row; message: Message } = $props();

  const task = new Task();
  const text = $derived(revising.edits[row.id] ?? '');
  const sendable = $derived(!task.busy && mirror.activity(row.entry.chat).type === 'idle' && (/\S/.test(text) || message.attachments.length > 0));

  function close(entry: number) {
    delete revising.edits[entry];
    focusComposer();
  }

  async function send() {
    const { id, chat } = row.entry;
    if (sendable && (await task.run(() => host('send', { chat, message: { text: text.trim(), replaces: id } })))) close(id);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') close(row.id);
    else if (event.key === 'Enter' && !event.shiftKey) void send();
    else return;
    event.preventDefault();
  }

  function takeKeyboard(field: HTMLTextAreaElement) {
    if (!revising.takeKeyboard(row.id)) return;
    // A row that was out of sight is hidden until it has been measured.
    const focus = () => {
      field.focus({ preventScroll: true });
      field.setSelectionRange(field.value.length, field.value.length);
      if (field.isConnected && !field.checkVisibility({ visibilityProperty: true })) requestAnimationFrame(focus);
    };
    queueMicrotask(focus);
  }
</script>

<div class="editor stack">
  <!-- The hidden copy of the text gives the field its height. -->
  <div class="field" data-text="{text.slice(0, 4000)} ">
    <textarea class="input" rows="1" dir="auto" aria-label={t('message.edited')} bind:value={revising.edits[row.id]} {onkeydown} {@attach takeKeyboard}></textarea>
  </div>
  {#if task.error}<Notice tone="danger" text={task.error} />{/if}
  <div class="row wrap end">
    <p class="caption grow">{t('message.editHint')}</p>
    <Button label={t('common.cancel')} onclick={() => close(row.id)} />
    <Button primary label={t('message.resend')} disabled={!sendable} onclick={send} />
  </div>
</div>

<style>
  .editor {
    align-self: stretch;
    gap: 8px;
  }

  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    font-size: var(--font-text-lg-size);
    line-height: var(--font-text-lg-line-height);
  }

  .field::after,
  textarea.input {
    box-sizing: border-box;
    grid-area: 1 / 1;
    max-block-size: 40vh;
    padding: 8px 14px;
    border-radius: var(--border-radius-lg);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    resize: none;
  }

  .field::after {
    border: var(--line);
    overflow: hidden;
    visibility: hidden;
    content: attr(data-text);
  }
</style>
