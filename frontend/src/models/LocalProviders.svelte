<!-- Looks for model servers on this computer, when asked to, and offers what it finds. -->
<script lang="ts">
  import { Radar } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { LocalProvider, Provider } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { Task } from '../state/task.svelte';
  import { presetOf } from './presets';

  let { use }: { use: (provider: Provider) => Promise<unknown> } = $props();
  const task = new Task();
  let found = $state.raw<LocalProvider[] | null>(null);

  async function look() {
    found = null;
    found = await host('find_local_providers');
  }

  function run(work: () => Promise<unknown>) {
    if (!task.busy) void task.run(work);
  }
</script>

<div class="row wrap">
  <Button icon={Radar} label={t('local.find')} aria-disabled={task.busy || undefined} onclick={() => run(look)} />
  <p class="small muted grow" role="status">{found ? t('local.found', { count: found.length }) : task.busy ? t('local.looking') : ''}</p>
</div>
{#if found?.length}
  <ul class="card rows">
    {#each found as { provider, models } (provider.name)}
      {const name = $derived(t(`preset.${presetOf(provider)}`))}
      <li class="row">
        <div class="grow">
          <p class="strong">{name}</p>
          <p class="small muted truncate">{t('local.models', { count: models, address: provider.baseUrl ?? '' })}</p>
        </div>
        <Button compact label={t('local.use', { name })} onclick={() => run(() => use(provider))} />
      </li>
    {/each}
  </ul>
{/if}
{#if task.error}<Notice tone="danger" text={task.error} />{/if}

<style>
  p.grow {
    flex-basis: 180px;
  }
</style>
