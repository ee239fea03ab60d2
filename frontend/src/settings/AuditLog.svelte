<script lang="ts">
  import { RotateCw } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import type { AuditRecord } from '../host/bindings';
  import { host } from '../host/door';
  import { formatTime, t } from '../i18n';
  import { Task } from '../state/task.svelte';
  import Section from './Section.svelte';

  const PAUSE_MS = 150;

  const task = new Task();
  let search = $state('');
  let records = $state.raw<AuditRecord[] | null>(null);
  let exhausted = $state(false);
  let opened = $state<number | null>(null);
  let latestRequest = 0;

  function load(earlier: AuditRecord[]) {
    const request = ++latestRequest;
    void task.run(async () => {
      const page = await host('audit', { search: search.trim(), before: earlier.at(-1)?.id ?? null });
      // A look at the next page tells whether there is one.
      const next = page.length > 0 ? await host('audit', { search: search.trim(), before: page[page.length - 1].id }) : [];
      if (request !== latestRequest) return;
      records = [...earlier, ...page];
      exhausted = next.length === 0;
    });
  }

  $effect(() => {
    const timer = setTimeout(() => load([]), search ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  });

  function toneOf(outcome: string): string {
    if (/^(deny|denied|blocked|refused|failed|error)$/.test(outcome)) return 'danger';
    return outcome === 'outcome_unknown' ? 'warning' : 'neutral';
  }
</script>

<Section title={t('settings.audit')} hint={t('audit.hint')}>
  <div class="row">
    <input class="input" aria-label={t('audit.search')} placeholder={t('audit.search')} spellcheck="false" bind:value={search} />
    <Button icon={RotateCw} label={t('common.refresh')} onclick={() => load([])} />
  </div>
  {#if task.error}<Notice tone="danger" text={task.error} />{/if}
  {#if records?.length}
    <ul class="card rows">
      {#each records as { id, time, server, kind, subject, outcome, detail } (id)}
        <li>
          <button type="button" class="row small" aria-expanded={opened === id} onclick={() => (opened = opened === id ? null : id)}>
            <span class="time muted">{formatTime(time, 'medium')}</span>
            <span class="kind muted">{t(`audit.${kind}`)}</span>
            <span class="row grow">
              <bdi class="server strong truncate">{server}</bdi><bdi class="grow truncate">{subject}</bdi>
              <span class="badge" data-tone={toneOf(outcome)}>{outcome}</span>
            </span>
          </button>
          {#if opened === id}
            <div class="detail">
              <Quoted label={subject} text={detail === null ? t('audit.noDetail') : JSON.stringify(detail, null, 2)} />
            </div>
          {/if}
        </li>
      {/each}
    </ul>
    {#if !exhausted}<Button label={t('audit.older')} onclick={() => load(records ?? [])} />{/if}
  {:else if records}
    <p class="empty">{t(search ? 'common.noMatch' : 'audit.none')}</p>
  {/if}
</Section>

<style>
  ul {
    overflow: hidden;
  }

  li {
    padding: 0;
  }

  button {
    flex-wrap: wrap;
    gap: 2px 12px;
    inline-size: 100%;
    padding: 8px 14px;
    outline-offset: -2px;
  }

  button:hover {
    background: var(--color-background-secondary);
  }

  button > .grow {
    flex-basis: 260px;
  }

  .time {
    min-inline-size: 80px;
    font-variant-numeric: tabular-nums;
  }

  .kind {
    min-inline-size: 76px;
  }

  .server {
    max-inline-size: 50%;
  }

  .detail {
    padding: 0 14px 12px;
  }
</style>
