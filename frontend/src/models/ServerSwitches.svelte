<script lang="ts">
  import { ChevronDown, ChevronRight } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import Switch from '../controls/Switch.svelte';
  import type { Server, Switch as Off, Tool } from '../host/bindings';
  import { t } from '../i18n';
  import { countTools, offIn, switched } from './switches';

  /** Only these are drawn, so that a thousand tools cost no more than a few. */
  const PAGE = 20;
  const FEW = 3;

  interface Props {
    server: Server;
    /** Those that match the search. */
    tools: Tool[];
    off: Off[];
    searching: boolean;
    onchange: (off: Off[]) => void;
  }

  let { server, tools, off, searching, onchange }: Props = $props();
  let shown = $state(PAGE);
  let open = $derived(searching);
  const isOff = $derived(offIn(off));
  const on = $derived(!isOff(server.name));
  const allOn = $derived(tools.every(({ name }) => !isOff(server.name, name)));

  function set(names: (string | null)[], on: boolean) {
    onchange(switched(off, server.name, names, on));
  }
</script>

<li class="stack tight">
  <div class="row">
    <button type="button" class="row grow" aria-expanded={open} onclick={() => (open = !open)}>
      <Icon icon={open ? ChevronDown : ChevronRight} size={14} />
      <bdi class="strong truncate">{server.name}</bdi>
      <span class="count small muted">{t('switches.count', countTools([server], off))}</span>
    </button>
    <Switch label={t('switches.server', { server: server.name })} checked={on} onchange={(on) => set([null], on)} />
  </div>
  {#if open && on}
    {#if tools.length > FEW}
      <div class="inset">
        <Button
          compact
          label={t(allOn ? 'switches.allOff' : 'switches.allOn', { count: tools.length })}
          onclick={() => set(tools.map(({ name }) => name), !allOn)}
        />
      </div>
    {/if}
    <ul class="stack tight inset" aria-label={t('common.fromServer', { server: server.name })}>
      {#each tools.slice(0, shown) as { name, description }, index (index)}
        <li class="row small">
          <div class="grow">
            <p class="truncate"><bdi>{name}</bdi></p>
            <p class="muted truncate" dir="auto">{description.slice(0, 200)}</p>
          </div>
          <Switch label={name} checked={!isOff(server.name, name)} onchange={(on) => set([name], on)} />
        </li>
      {/each}
    </ul>
    {#if tools.length > shown}
      <div class="inset"><Button compact label={t('common.showMore')} onclick={() => (shown += 5 * PAGE)} /></div>
    {/if}
  {:else if open}
    <p class="small muted inset">{t('switches.serverOff')}</p>
  {/if}
</li>

<style>
  button {
    min-block-size: 24px;
    border-radius: var(--border-radius-xs);
  }

  .count {
    flex: none;
  }

  .inset {
    margin-block-start: 4px;
    margin-inline-start: 22px;
  }
</style>
