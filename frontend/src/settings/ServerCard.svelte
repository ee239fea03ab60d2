<script lang="ts">
  import { Ban, ChevronDown, ChevronRight, Eraser, LogOut, RotateCw, Trash2 } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import MenuButton from '../controls/MenuButton.svelte';
  import Notice from '../controls/Notice.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import Switch from '../controls/Switch.svelte';
  import type { Server, ServerAction } from '../host/bindings';
  import { t } from '../i18n';
  import { actOnServer, editSettings } from '../state/actions';
  import { attempt, screen, type MenuItem } from '../state/screen.svelte';
  import { Task } from '../state/task.svelte';
  import { statusOf } from './server-status';
  import ServerDetails from './ServerDetails.svelte';

  let { server, held }: { server: Server; held: boolean } = $props();
  let open = $state(false);

  const signIn = new Task();
  const name = $derived(server.name);
  const status = $derived(server.status);
  const badge = $derived(statusOf(server, held));
  const act = (action: ServerAction) => attempt(actOnServer(name, action));

  function confirm(what: 'remove' | 'clear', run: () => Promise<unknown>) {
    screen.confirm({ title: t(`servers.${what}Title`, { name }), text: t(`servers.${what}Text`), action: t(`servers.${what}`), run });
  }

  const items: MenuItem[] = $derived([
    ...(status.state === 'disabled' ? [] : [{ label: t('servers.restart'), icon: RotateCw, run: () => act({ type: 'restart' }) }]),
    ...(server.signedIn ? [{ label: t('servers.signOut'), icon: LogOut, run: () => act({ type: 'signOut' }) }] : []),
    { label: t('servers.clear'), icon: Eraser, run: () => confirm('clear', () => actOnServer(name, { type: 'clearStorage' })) },
    { label: t(server.blocked ? 'servers.unblock' : 'servers.block'), icon: Ban, run: () => act({ type: 'block', blocked: !server.blocked }) },
    { label: t('servers.remove'), icon: Trash2, danger: true, run: () => confirm('remove', () => editSettings({ type: 'removeServer', name })) },
  ]);
</script>

<article class="card stack" aria-label={name}>
  <div class="row wrap end">
    <div class="summary row grow">
      <button type="button" class="overlay" aria-label={t('servers.details', { name })} aria-expanded={open} onclick={() => (open = !open)}></button>
      <span class="row muted chevron"><Icon icon={open ? ChevronDown : ChevronRight} /></span>
      <span class="names grow">
        <bdi class="strong truncate">{name}</bdi>
        <code class={['muted', open ? 'verbatim' : 'truncate']}>{server.summary}</code>
      </span>
    </div>
    <span class="badge" role="status" data-tone={badge.tone}>{badge.text}</span>
    {#if !server.blocked && !held}
      <Switch
        label={t('servers.enabled', { name })}
        checked={status.state !== 'disabled'}
        onchange={(on) => attempt(editSettings({ type: 'setServerDisabled', name, disabled: !on }))}
      />
    {/if}
    <MenuButton label={t('servers.actions', { name })} {items} />
  </div>

  {#if status.state === 'failed'}
    <Notice tone="danger" text={status.retrying ? t('servers.retrying', { reason: status.reason }) : status.reason}>
      <Button compact label={t('servers.restart')} onclick={() => act({ type: 'restart' })} />
    </Notice>
    {#if status.stderr.trim()}<Quoted --quoted-height="140px" label={t('servers.stderr')} text={status.stderr.trimEnd()} />{/if}
  {:else if status.state === 'needs-sign-in'}
    <Notice tone="warning" text={signIn.busy ? t('servers.signingIn') : status.reason} detail={signIn.error}>
      <Button compact label={t('servers.signIn')} onclick={() => signIn.run(() => actOnServer(name, { type: 'signIn' }))} />
    </Notice>
  {/if}
  {#if server.previousVersion !== null}
    <Notice tone="info" text={t('servers.versionChanged', { before: server.previousVersion, after: server.version ?? '?' })}>
      <Button compact label={t('common.dismiss')} onclick={() => act({ type: 'acknowledgeVersion' })} />
    </Notice>
  {/if}
  {#if open}<ServerDetails {server} />{/if}
</article>

<style>
  article {
    gap: 10px;
    padding: 10px 12px;
  }

  .summary {
    position: relative;
    flex-basis: 160px;
    border-radius: var(--border-radius-xs);
  }

  .chevron {
    flex: none;
  }

  .names {
    display: flex;
    flex-direction: column;
  }
</style>
