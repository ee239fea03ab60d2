<script lang="ts">
  import { ArrowUp, AtSign, Paperclip, Square, SquareSlash } from 'lucide';
  import { tick } from 'svelte';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { isComposing, stepInList } from '../controls/keys';
  import Options, { MAX_OPTIONS } from '../controls/Options.svelte';
  import { pasteFiles, pickFiles } from '../files/attach.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import ChatControls from '../models/ChatControls.svelte';
  import { withOptions } from '../models/options.svelte';
  import { attemptWithModel, enterChat, expectView } from '../state/actions';
  import { stopTurn } from '../state/library';
  import { mirror } from '../state/mirror.svelte';
  import { COMPOSER_ID } from '../state/navigation';
  import { cover } from '../surfaces/placement';
  import { revising } from '../transcript/revising.svelte';
  import Chips from './Chips.svelte';
  import { draftOf } from './drafts.svelte';
  import { suggestions } from './suggestions';
  import { triggerAt, type Trigger } from './trigger';

  const id = $props.id();
  let field: HTMLTextAreaElement;
  let trigger = $state.raw<Trigger | null>(null);
  let active = $state(0);
  let sending = $state(false);

  const draft = $derived(draftOf(mirror.chat));
  const running = $derived(mirror.activity(mirror.chat).type !== 'idle');
  const sendable = $derived(!sending && !draft.isEmpty && draft.reading.length === 0);
  const options = $derived(
    (trigger ? suggestions(trigger, draft) : []).slice(0, MAX_OPTIONS).map((option) => ({ ...option, choose: () => choose(option.choose) })),
  );

  function choose(run: () => void) {
    if (trigger) draft.text = draft.text.slice(0, trigger.start) + draft.text.slice(trigger.end);
    trigger = null;
    run();
  }

  function suggest() {
    trigger = triggerAt(field.value, field.selectionStart);
    active = 0;
  }

  async function begin(sign: Trigger['sign']) {
    const { text } = draft;
    if (sign === '@') draft.text = /\S$/.test(text.slice(-1)) ? `${text} @` : `${text}@`;
    else if (!text.startsWith('/')) draft.text = `/${text}`;
    await tick();
    const caret = sign === '/' ? 1 : draft.text.length;
    field.focus();
    field.setSelectionRange(caret, caret);
    suggest();
  }

  async function send() {
    const [chat, sent] = [mirror.chat, draft];
    const { attachments, files } = sent;
    // The field is free at once. If the message is not taken, it comes back.
    [sent.attachments, sent.files, sending, trigger] = [[], [], true, null];
    field.focus();
    try {
      const resources = attachments.map(({ server, uri }) => ({ server, uri }));
      await sent.handOver((text) =>
        enterChat(withOptions(chat, (options) => host('send', { chat, message: { text: text.trim(), files, resources, options } }))),
      );
      // What was typed meanwhile follows into the chat that this began.
      if (chat === null && sent !== draft && !draft.text) [draft.text, sent.text] = [sent.text, ''];
    } catch (error) {
      sent.files = [...files, ...sent.files];
      attachments.forEach((attachment) => sent.attach(attachment));
      throw error;
    } finally {
      sending = false;
    }
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    active = stepInList(event, active, options.length) ?? active;
    const accepts = !event.shiftKey && (event.key === 'Enter' || event.key === 'Tab');
    if (accepts && options[active]) options[active].choose();
    else if (event.key === 'Escape' && trigger) trigger = null;
    else if (accepts && event.key === 'Enter') submit();
    else if (event.key === 'ArrowUp' && draft.text === '') revising.editLastMessage();
    else return;
    event.preventDefault();
  }

  function submit() {
    if (sendable && !running) attemptWithModel(send());
  }

  function stop() {
    stopTurn();
    field.focus();
  }

  $effect(() => {
    void draft;
    trigger = null;
    field.focus({ preventScroll: true });
  });
</script>

<div class="composer card">
  {#if trigger && (options.length > 0 || trigger.query === '')}
    <div class="suggestions floating" {@attach cover()}>
      {#if options.length > 0}
        <Options {id} label={t('composer.suggestions')} {options} {active} />
      {:else}
        <p class="small muted" role="status">{t(trigger.sign === '/' ? 'composer.noCommands' : 'composer.noResources')}</p>
      {/if}
    </div>
  {/if}
  <Chips {draft} />
  <!-- The hidden copy of the text gives the field its height. -->
  <div class="field" data-text="{draft.text.slice(0, 4000)} ">
    <textarea
      id={COMPOSER_ID}
      rows="1"
      dir="auto"
      aria-label={t('composer.label')}
      aria-autocomplete="list"
      aria-controls={options.length > 0 ? id : undefined}
      aria-activedescendant={options[active] && `${id}-${active}`}
      placeholder={t('composer.placeholder')}
      bind:this={field}
      bind:value={draft.text}
      oninput={() => (suggest(), expectView())}
      onkeyup={({ key }) => ['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key) && suggest()}
      onclick={suggest}
      onpaste={pasteFiles}
      onblur={() => (trigger = null)}
      {onkeydown}
    ></textarea>
  </div>
  <div class="tools row">
    <IconButton icon={Paperclip} label={t('files.attach')} onclick={pickFiles} />
    <IconButton icon={SquareSlash} label={t('composer.commands')} onclick={() => begin('/')} />
    <IconButton icon={AtSign} label={t('composer.resources')} onclick={() => begin('@')} />
    {#if mirror.setup}<ChatControls />{:else}<span class="grow"></span>{/if}
    {#if running}
      <button type="button" class="go button primary" aria-label={t('composer.stop')} title={t('composer.stop')} onclick={stop}>
        <Icon icon={Square} size={12} />
      </button>
    {:else}
      <button type="button" class="go button primary" aria-label={t('composer.send')} title={t('composer.send')} disabled={!sendable} onclick={submit}>
        <Icon icon={ArrowUp} />
      </button>
    {/if}
  </div>
</div>

<style>
  .composer {
    position: relative;
    flex: none;
    border-radius: var(--border-radius-xl);
    box-shadow: var(--shadow-sm);
  }

  .composer:focus-within {
    border-color: var(--color-border-primary);
  }

  .suggestions {
    position: absolute;
    inset-block-end: calc(100% + 6px);
    inset-inline: 0;
    padding: 4px;
  }

  .suggestions p {
    padding: 6px 10px;
  }

  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    font-size: var(--font-text-lg-size);
    line-height: var(--font-text-lg-line-height);
  }

  .field::after,
  textarea {
    box-sizing: border-box;
    grid-area: 1 / 1;
    max-block-size: min(260px, 30vh);
    padding: 12px 16px 4px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .field::after {
    overflow: hidden;
    visibility: hidden;
    content: attr(data-text);
  }

  textarea {
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }

  .tools {
    gap: 2px;
    padding: 2px 8px 8px 10px;
  }

  .go {
    inline-size: 32px;
    margin-inline-start: 4px;
    padding: 0;
    border-color: transparent;
    border-radius: var(--border-radius-full);
  }

  .go :global(rect) {
    fill: currentcolor;
  }
</style>
