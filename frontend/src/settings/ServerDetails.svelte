<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Disclosure from '../controls/Disclosure.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import Switch from '../controls/Switch.svelte';
  import type { Server } from '../host/bindings';
  import { t } from '../i18n';
  import { editSettings } from '../state/actions';
  import { attempt } from '../state/screen.svelte';
  import ServerLog from './ServerLog.svelte';

  const PAGE = 50;

  let { server }: { server: Server } = $props();
  let shown = $state(PAGE);
  const name = $derived(server.name);
</script>

<div class="details stack">
  {#if server.status.state === 'ok'}
    <p class="small muted verbatim">{[
      server.version && t('servers.version', { version: server.version }),
      t('servers.offers', { tools: server.tools.length, prompts: server.prompts.length, resources: server.resources.length }),
    ].filter(Boolean).join(' · ')}</p>
  {/if}
  <div class="row">
    <div class="grow small">
      <p class="strong">{t('servers.views')}</p>
      <p class="muted">{t('servers.viewsHint')}</p>
    </div>
    <Switch label={t('servers.views')} checked={server.views} onchange={(views) => attempt(editSettings({ type: 'setServerViews', name, views }))} />
  </div>
  {#if server.tools.length > 0}
    <Disclosure open label={t('servers.tools')}>
      <ul class="card rows">
        {#each server.tools.slice(0, shown) as tool, index (index)}
          <li class="row small">
            <div class="grow">
              <p class="row">
                <bdi class="strong truncate">{tool.name}</bdi>
                {#if tool.hasView}<span class="badge" data-tone="info">{t('servers.hasView')}</span>{/if}
                {#if tool.appOnly}<span class="badge">{t('servers.appOnly')}</span>{/if}
              </p>
              <p class="muted truncate" dir="auto" title={tool.description}>{tool.description.slice(0, 300)}</p>
            </div>
            <Switch
              label={tool.name}
              checked={!tool.disabled}
              onchange={(on) => attempt(editSettings({ type: 'setToolDisabled', server: name, tool: tool.name, disabled: !on }))}
            />
          </li>
        {/each}
      </ul>
      {#if server.tools.length > shown}<Button label={t('common.showMore')} onclick={() => (shown *= 4)} />{/if}
    </Disclosure>
  {/if}
  {#if server.instructions}
    <Disclosure label={t('servers.instructions')}><Quoted label={t('servers.instructionsHint')} text={server.instructions} /></Disclosure>
  {/if}
  <Disclosure label={t('servers.log')}><ServerLog server={name} /></Disclosure>
</div>

<style>
  .details {
    gap: 10px;
    padding-block: 10px 4px;
    padding-inline: 24px 4px;
    border-block-start: var(--line);
  }

  .rows > li {
    padding: 8px 12px;
  }
</style>
