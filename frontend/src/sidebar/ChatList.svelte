<script lang="ts">
  import { CircleAlert, LoaderCircle } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import MenuButton from '../controls/MenuButton.svelte';
  import { t } from '../i18n';
  import { chatActions, listedChats } from '../state/library';
  import { mirror } from '../state/mirror.svelte';
  import { openChat } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import { byPeriod } from './periods';

  const PAGE = 100;

  let shown = $state(PAGE);
  const chats = $derived(listedChats());
</script>

<div class="chats">
  {#each byPeriod(chats.slice(0, shown), Date.now()) as [period, members] (period)}
    <h2 class="caption">{t(`sidebar.${period}`)}</h2>
    <ul>
      {#each members as chat (chat.id)}
        {const asks = $derived(mirror.questions.some((question) => question.chat === chat.id))}
        {const busy = $derived(mirror.activity(chat.id).type !== 'idle')}
        <li>
          <button
            type="button"
            class="option"
            aria-label={chat.title}
            aria-current={chat.id === mirror.chat && !screen.settings}
            title={asks ? t('sidebar.asks') : busy ? t('chat.working') : undefined}
            onclick={() => openChat(chat.id)}
          >
            <bdi class="grow truncate">{chat.title}</bdi>
            {#if asks || busy}<span class="row toned" data-tone={asks ? 'warning' : 'info'}><Icon icon={asks ? CircleAlert : LoaderCircle} size={14} /></span>{/if}
          </button>
          <span class="actions"><MenuButton label={t('chat.actions', { title: chat.title })} items={chatActions(chat)} /></span>
        </li>
      {/each}
    </ul>
  {:else}
    {#if mirror.chats}<p class="small muted">{t('sidebar.empty')}</p>{/if}
  {/each}
  {#if chats.length > shown}<Button quiet label={t('common.showMore')} onclick={() => (shown += PAGE)} />{/if}
</div>

<style>
  .chats {
    flex: 1;
    padding: 0 8px 8px;
    overflow-y: auto;
  }

  h2,
  p {
    padding: 12px 10px 4px;
  }

  li {
    position: relative;
    margin-block-end: 1px;
  }

  .actions {
    position: absolute;
    display: flex;
    inset-block-start: 2px;
    inset-inline-end: 2px;
  }

  li:not(:hover, :focus-within) .actions :global([aria-expanded='false']) {
    opacity: 0;
  }

  li:is(:hover, :focus-within) .option {
    padding-inline-end: 34px;
    background: var(--color-background-tertiary);
  }
</style>
