<!-- Which servers and tools the model is offered in this chat. -->
<script lang="ts">
  import Notice from '../controls/Notice.svelte';
  import { search } from '../controls/search';
  import Dialog from '../dialogs/Dialog.svelte';
  import type { Switch } from '../host/bindings';
  import { problemOf } from '../host/door';
  import { t } from '../i18n';
  import { connectedServers } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { inTurn } from '../state/saving';
  import { changeChatOptions, chatOptions } from './options.svelte';
  import ServerSwitches from './ServerSwitches.svelte';
  import { countTools, modelTools } from './switches';

  const chat = mirror.chat;
  // Kept here, so that a click builds on the one before even if the host has yet to confirm that.
  let off = $state.raw(chatOptions(chat).off);
  let error = $state<string | null>(null);
  let query = $state('');

  const servers = $derived(connectedServers());
  const found = $derived(
    servers
      .map((server) => ({ server, tools: search(modelTools(server), query, (tool) => [tool.name, tool.title, server.name, tool.description]) }))
      .filter(({ tools }) => tools.length > 0),
  );

  const save = inTurn((wanted: Switch[]) =>
    changeChatOptions(chat, { off: wanted }).catch((problem) => {
      [error, off] = [problemOf(problem).message, chatOptions(chat).off];
    }),
  );

  function change(wanted: Switch[]) {
    [error, off] = [null, wanted];
    save(wanted);
  }
</script>

<Dialog title={t('switches.title')}>
  <p class="small muted">{t('switches.hint')}</p>
  <input class="input" spellcheck="false" aria-label={t('switches.search')} placeholder={t('switches.search')} bind:value={query} />
  {#if error}<Notice tone="danger" text={error} />{/if}
  {#if found.length > 0}
    <ul class="card rows">
      {#each found as { server, tools } (server.name)}
        <ServerSwitches {server} {tools} {off} searching={query.trim() !== ''} onchange={change} />
      {/each}
    </ul>
  {:else}
    <p class="empty" role="status">{t(query ? 'common.noMatch' : 'switches.none')}</p>
  {/if}
  {#snippet aside()}<span class="small muted" role="status">{t('switches.count', countTools(servers, off))}</span>{/snippet}
</Dialog>
