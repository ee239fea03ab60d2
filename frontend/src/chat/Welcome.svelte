<script lang="ts">
  import { Plus, Sparkles } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { t } from '../i18n';
  import { apps, chooseModel, expectView, openApp } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { screen } from '../state/screen.svelte';
  import { appIcon } from '../views/app-icon';

  const MAX_APPS = 6;

  const id = $props.id();
  const offered = $derived(apps());
  const starting = $derived(mirror.servers.some(({ status }) => status.state === 'starting'));
</script>

<div class="welcome">
  <div class="column stack">
    <div class="stack tight">
      <h1>{t('welcome.title')}</h1>
      <p class="lead muted">{t('welcome.lead')}</p>
    </div>

    <section class="stack apps" aria-label={t('sidebar.apps')}>
      <ul>
        {#each offered.slice(0, MAX_APPS) as app, index (index)}
          <li class="card app">
            <button
              type="button"
              class="overlay"
              aria-label={app.tool.title || app.tool.name}
              aria-describedby="{id}-{index}-server {id}-{index}"
              onpointerenter={expectView}
              onfocus={expectView}
              onclick={() => openApp(app)}
            ></button>
            <span class="row">
              <span class="mark" data-tone="info"><Icon icon={appIcon(app.tool)} size={18} /></span>
              <bdi id="{id}-{index}-server" class="badge truncate">{app.server}</bdi>
            </span>
            <bdi class="strong truncate" aria-hidden="true">{app.tool.title || app.tool.name}</bdi>
            <span id="{id}-{index}" class="description small muted" dir="auto">{app.tool.description.slice(0, 300)}</span>
          </li>
        {/each}
      </ul>
      {#if offered.length === 0}
        <p class="empty" role="status">{t(starting || !mirror.setup ? 'welcome.starting' : 'apps.none')}</p>
      {/if}
      <div class="row">
        {#if offered.length > MAX_APPS}
          <Button quiet compact label={t('welcome.allApps', { count: offered.length })} onclick={() => (screen.dialog = { type: 'launcher' })} />
        {/if}
        <Button quiet compact icon={Plus} label={t('servers.add')} onclick={() => (screen.dialog = { type: 'addServer' })} />
      </div>
    </section>

    {#if mirror.setup && !mirror.setup.model}
      <div class="setup row wrap">
        <span class="mark" data-tone="neutral"><Icon icon={Sparkles} size={18} /></span>
        <div class="grow">
          <p class="strong">{t('welcome.noModel')}</p>
          <p class="small muted">{t('welcome.noModelHint')}</p>
        </div>
        <Button primary label={t(mirror.setup.providers.length > 0 ? 'models.choose' : 'providers.add')} onclick={chooseModel} />
      </div>
    {/if}
  </div>
</div>

<style>
  .welcome {
    display: flex;
    block-size: 100%;
    overflow-y: auto;
  }

  .column {
    gap: 24px;
    margin-block: auto;
    padding-block: 16px 32px;
  }

  h1 {
    font-size: var(--font-heading-2xl-size);
    letter-spacing: -0.01em;
    line-height: var(--font-heading-2xl-line-height);
  }

  .lead {
    font-size: var(--font-text-lg-size);
    line-height: var(--font-text-lg-line-height);
  }

  .apps {
    gap: 8px;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(200px, 1fr));
    gap: 12px;
  }

  .app {
    position: relative;
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    inline-size: 100%;
    block-size: 136px;
    padding: 14px;
  }

  .app:hover {
    border-color: var(--color-border-primary);
    box-shadow: var(--shadow-md);
  }

  .app > .row {
    justify-content: space-between;
    margin-block-end: 10px;
  }

  .badge {
    flex: 0 1 auto;
  }

  .empty {
    display: grid;
    place-items: center;
    block-size: 136px;
    margin-block-start: -8px;
  }

  .mark {
    display: grid;
    flex: none;
    place-items: center;
    inline-size: 34px;
    block-size: 34px;
    border-radius: var(--border-radius-md);
    background: var(--tone-background);
    color: var(--tone-text);
  }

  .description {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .setup {
    gap: 12px;
    padding: 14px;
    border: var(--line);
    border-radius: var(--border-radius-lg);
    background: var(--color-background-secondary);
  }

  .setup .grow {
    flex-basis: 200px;
  }
</style>
