<!-- Warns of the end of a question's time, and offers more. -->
<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { QUESTION_ID } from '../state/navigation';
  import { attempt, screen } from '../state/screen.svelte';

  const WARNING_MS = 120_000;

  let { at }: { at: number } = $props();
  let isNear = $state(false);

  $effect(() => {
    isNear = false;
    const warn = () => ([isNear, screen.announcement] = [true, t('question.expiring')]);
    const timer = setTimeout(warn, at - WARNING_MS - Date.now());
    return () => clearTimeout(timer);
  });

  function extend() {
    document.getElementById(QUESTION_ID)?.focus();
    attempt(host('extend_questions'));
  }
</script>

{#if isNear}
  <Notice tone="warning" text={t('question.expiring')}><Button compact label={t('question.extend')} onclick={extend} /></Notice>
{/if}
