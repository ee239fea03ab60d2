<!-- A modal dialog. With `action` it is a form, which closes when `submit` succeeds and otherwise shows why it did not. -->
<script lang="ts">
  import { X } from 'lucide';
  import { tick, untrack, type Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import { isComposing } from '../controls/keys';
  import Notice from '../controls/Notice.svelte';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { focusQuestion } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import { Task } from '../state/task.svelte';
  import { curtain } from '../surfaces/placement';

  interface Props {
    title: string;
    action?: string;
    danger?: boolean;
    disabled?: boolean;
    /** Gives `null` to stay open, when a field shows what is wrong. */
    submit?: () => Promise<unknown> | null;
    aside?: Snippet;
    children: Snippet;
  }

  let { title, action, danger = false, disabled = false, submit, aside, children }: Props = $props();

  const id = $props.id();
  const task = new Task();
  const own = untrack(() => screen.dialog);
  let form: HTMLFormElement;

  function close() {
    if (screen.dialog === own) screen.dialog = null;
  }

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('.body :is(input, textarea, select), footer .button')?.focus();
    return () => {
      dialog.close();
      if (opener instanceof HTMLElement && opener.isConnected) opener.focus({ preventScroll: true });
    };
  }

  function showFault() {
    const field = form.querySelector<HTMLElement>('[aria-invalid="true"]');
    field?.focus({ preventScroll: true });
    field?.parentElement?.scrollIntoView({ block: 'nearest' });
  }

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    const work = task.busy || disabled ? null : submit?.();
    if (work === null) void tick().then(showFault);
    else if (work && (await task.run(() => work))) close();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented || isComposing(event)) return;
    event.preventDefault();
    form.requestSubmit();
  }
</script>

<dialog class="card" aria-labelledby={id} onclose={close} {onkeydown} {@attach open} {@attach curtain}>
  <form novalidate bind:this={form} {onsubmit}>
    <header class="row">
      <h2 {id} class="title grow truncate"><bdi>{title}</bdi></h2>
      <IconButton icon={X} label={t('common.close')} onclick={close} />
    </header>
    <div class="body stack">{@render children()}</div>
    {#if task.error}
      <div class="outcome"><Notice tone="danger" text={task.error} /></div>
    {:else if task.busy && mirror.questions.length > 0}
      <div class="outcome">
        <Notice tone="info" text={t('banner.questionElsewhere', { count: mirror.questions.length })}>
          <Button compact label={t('banner.showQuestion')} onclick={() => (close(), focusQuestion())} />
        </Notice>
      </div>
    {/if}
    {#if action || aside}
      <footer class="row wrap end">
        <span class="aside row">{@render aside?.()}</span>
        {#if action}
          <span class="row wrap end">
            <Button label={t('common.cancel')} onclick={close} />
            <Button primary {danger} type="submit" label={action} {disabled} aria-disabled={task.busy || undefined} />
          </span>
        {/if}
      </footer>
    {/if}
  </form>
</dialog>

<style>
  /* The scrim sets it apart. A blurred shadow would be drawn again at each change of size. */
  dialog {
    inline-size: min(540px, 100vw - 24px);
    max-inline-size: none;
    max-block-size: none;
    margin-block: 10vh auto;
    padding: 0;
    overflow: visible;
    color: inherit;
  }

  dialog::backdrop {
    background: var(--scrim);
  }

  form {
    display: flex;
    flex-direction: column;
    max-block-size: 84vh;
    padding-block-end: 14px;
  }

  header {
    padding: 16px 14px 8px 20px;
  }

  .body {
    gap: 14px;
    padding: 4px 20px;
    overflow-y: auto;
  }

  .outcome {
    max-block-size: 25vh;
    flex: none;
    margin: 10px 20px 0;
    overflow-y: auto;
  }

  .aside {
    flex: auto;
  }

  footer {
    padding: 14px 20px 4px;
  }
</style>
