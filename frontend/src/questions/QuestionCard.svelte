<script lang="ts">
  import { ShieldQuestionMark } from 'lucide';
  import { onMount, untrack } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import Notice from '../controls/Notice.svelte';
  import SchemaFields from '../forms/SchemaFields.svelte';
  import type { Answer, Question, Scope } from '../host/bindings';
  import { host, nativeWindow } from '../host/door';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { COMPOSER_ID, QUESTION_ID } from '../state/navigation';
  import { attempt, screen } from '../state/screen.svelte';
  import { shortcuts } from '../state/shortcuts';
  import { Task } from '../state/task.svelte';
  import { cover } from '../surfaces/placement';
  import { callsLike } from './alike';
  import { draftAnswer } from './answer.svelte';
  import Choices from './Choices.svelte';
  import Difference from './Difference.svelte';
  import Expiry from './Expiry.svelte';
  import { ClickGuard } from './guard.svelte';
  import SubjectDetails from './SubjectDetails.svelte';
  import { titleOf } from './wording';

  const SCOPE_ORDER: Scope[] = ['always', 'chat', 'once'];

  let { question, waiting }: { question: Question; waiting: number } = $props();

  const id = $props.id();
  const draft = untrack(() => draftAnswer(question));
  const guard = new ClickGuard();
  const task = new Task();
  const subject = $derived(question.subject);
  const scopes = $derived(SCOPE_ORDER.filter((scope) => question.scopes.includes(scope)));
  const remembers = $derived(scopes.some((scope) => scope !== 'once'));
  const alike = $derived(callsLike(question, mirror.questions));
  const keys = shortcuts.question.keys[0];

  // The card never takes the keyboard: a key meant for something else could answer it.
  let cameFrom = document.activeElement;
  onMount(() => {
    screen.announcement = t('question.announce', { title: titleOf(question), keys });
  });

  function noteOrigin({ currentTarget, relatedTarget }: FocusEvent & { currentTarget: HTMLElement }) {
    if (relatedTarget instanceof Element && !currentTarget.contains(relatedTarget)) cameFrom = relatedTarget;
  }

  async function send(answer: Answer | null) {
    if (!answer || task.busy) return;
    if (!(await task.run(() => host('answer', { question: question.id, answer })))) return;
    const surface = cameFrom instanceof HTMLElement && cameFrom.isConnected && cameFrom.dataset.surface;
    if (surface) attempt(nativeWindow({ command: 'refocus', surface: Number(surface) }));
    else document.getElementById(COMPOSER_ID)?.focus({ preventScroll: true });
  }

  function denyAll() {
    // One that has ended meanwhile needs no answer. This card's own goes last, so that no other shows in between.
    const others = alike.map(({ id }) => host('answer', { question: id, answer: draft.deny() }));
    void Promise.allSettled(others).then(() => send(draft.deny()));
  }

  function allowLabel(scope: Scope): string {
    return subject.type === 'form' || subject.type === 'visit' ? t(`question.allow.${subject.type}`) : t(`question.allow.${scope}`);
  }
</script>

<div id={QUESTION_ID} class="question card" role="alertdialog" aria-labelledby={id} tabindex="-1" onfocusin={noteOrigin} {@attach cover()}>
  <header class="row">
    <span class="row toned" data-tone="info"><Icon icon={ShieldQuestionMark} size={18} /></span>
    <h2 {id} class="grow verbatim">{titleOf(question)}</h2>
    {#if waiting > 0}<span class="badge">{t('question.waiting', { count: waiting })}</span>{/if}
    <kbd class="caption" aria-hidden="true">{keys}</kbd>
  </header>

  <div class="body stack">
    <Expiry at={question.expiresAt} />
    {#each question.changes as change, index (index)}<Difference {change} />{/each}
    <SubjectDetails {question} />
    {#if draft.form}<SchemaFields form={draft.form} />{/if}
    <Choices legend={t('question.access')} choices={question.access} refused={draft.refused} />
    {#if remembers}
      <Choices legend={t('question.viewTools')} choices={question.viewTools} refused={draft.refused} />
      {#if subject.type === 'call' && subject.claimsReadOnly && !subject.providedByView}
        <label class="check small">
          <input type="checkbox" bind:checked={draft.readOnlyTools} />
          {t('question.readOnlyTools', { server: question.server })}
        </label>
      {/if}
    {/if}
    {#if task.error}<Notice tone="danger" text={task.error} />{/if}
  </div>

  <footer class="row wrap end">
    {#if question.rule}<p class="rule caption grow truncate">{t('question.rule', { rule: question.rule })}</p>{/if}
    <div class="answers row wrap end" {@attach guard.watch}>
      <Button label={t('question.deny')} aria-disabled={guard.deaf} onclick={() => send(draft.deny())} />
      {#if alike.length > 0}
        <Button label={t('question.denyAll', { count: alike.length + 1 })} aria-disabled={guard.deaf} onclick={denyAll} />
      {/if}
      {#each scopes as scope, index (scope)}
        <Button primary={index === scopes.length - 1} label={allowLabel(scope)} aria-disabled={guard.deaf} onclick={() => send(draft.allow(scope))} />
      {/each}
    </div>
  </footer>
</div>

<style>
  .question {
    --quoted-height: 40vh;

    display: flex;
    flex-direction: column;
    min-block-size: 0;
    max-block-size: max(62vh, 320px);
    border-color: var(--color-border-info);
    box-shadow: var(--shadow-md);
    container-type: inline-size;
  }

  header {
    flex: none;
    padding: 12px 16px 8px;
  }

  kbd {
    font-family: inherit;
  }

  .body {
    gap: 10px;
    min-block-size: 0;
    padding: 2px 16px;
    overflow-y: auto;
  }

  /* Long arguments scroll by themselves, and cannot push the choices out of sight. */
  .body > :global(:not(.arguments)) {
    flex: none;
  }

  footer {
    flex: none;
    padding: 10px 16px 12px;
  }

  .rule {
    flex-basis: 120px;
    font-weight: var(--font-weight-normal);
  }

  @container (max-width: 470px) {
    .answers {
      display: grid;
      flex-basis: 100%;
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
