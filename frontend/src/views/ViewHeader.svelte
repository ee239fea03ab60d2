<script lang="ts">
  import {
    Ban, Bug, ChevronsDownUp, ChevronsUpDown, Eraser, GripVertical, Info, Maximize2, Minimize2, PanelRight, PictureInPicture2, RotateCw, X,
    type IconNode,
  } from 'lucide';
  import type { Attachment } from 'svelte/attachments';
  import Icon from '../controls/Icon.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import MenuButton from '../controls/MenuButton.svelte';
  import type { Position, View, ViewAction } from '../host/bindings';
  import { host } from '../host/door';
  import { formatAge, t } from '../i18n';
  import { inspector } from '../inspector/state.svelte';
  import { actOnView } from '../state/actions';
  import { screen, type MenuItem } from '../state/screen.svelte';
  import { appIcon } from './app-icon';
  import { moveView } from './moving';

  const MOVES: [Position, IconNode][] = [['pinned', PanelRight], ['pip', PictureInPicture2], ['fullscreen', Maximize2], ['inline', Minimize2]];
  /** Below this width, the buttons would crowd out the server's name. */
  const ROOMY = 440;

  let { view, title, mover }: { view: View; title: string; mover?: Attachment<HTMLElement> } = $props();
  const id = $props.id();

  const showing = $derived(['loading', 'live', 'asleep'].includes(view.phase.type));
  const moves = $derived(
    MOVES.filter(([to]) => to !== view.position && (to === 'inline' || (showing && (to === 'pinned' || view.modes.includes(to))))),
  );
  let width = $state(Infinity);
  const movesInMenu = $derived(width < ROOMY ? moves.filter(([to]) => to !== 'inline') : []);

  function confirm(name: 'clear' | 'block' | 'close' | 'reload', action: ViewAction) {
    const { id: viewId, server } = view;
    screen.confirm({
      title: t(`view.${name}Title`),
      text: t(`view.${name}Text`, { title, server }),
      action: t(`view.${name}`),
      run: () => host('act_on_view', { view: viewId, action }),
    });
  }

  function discard(type: 'close' | 'reload') {
    if (view.unsaved && !view.unresponsive) confirm(type, { type });
    else actOnView(view.id, { type });
  }

  const items: MenuItem[] = $derived([
    ...movesInMenu.map(([to, icon]) => ({ label: t(`view.to.${to}`), icon, run: () => moveView(view.id, to) })),
    { label: t('view.reload'), icon: RotateCw, run: () => discard('reload') },
    ...(showing ? [{ label: t('view.close'), icon: X, run: () => discard('close') }] : []),
    { label: t('inspector.inspect'), icon: Bug, run: () => inspector.inspect(view.id) },
    { label: t('view.clear'), icon: Eraser, run: () => confirm('clear', { type: 'clearStorage' }) },
    { label: t('view.block'), icon: Ban, danger: true, run: () => confirm('block', { type: 'block' }) },
  ]);
</script>

{#snippet name(icon: IconNode)}
  <span class="icon muted"><Icon {icon} size={15} /></span>
  <bdi class="title-text strong truncate">{title}</bdi>
  <span class="badge truncate" title={t('view.thirdPartyHint', { server: view.server })}>{t('view.thirdParty', { server: view.server })}</span>
{/snippet}

<header class="row small" data-caps-surface bind:clientWidth={width}>
  <div class="name row">
    {@render name(mover ? GripVertical : appIcon({ name: view.tool }))}
    {#if mover}<button type="button" class="overlay mover" aria-label={t('view.move')} title={t('view.moveHint')} {@attach mover}></button>{/if}
  </div>
  {#if view.revivedFrom !== null || view.disconnected}
    <p class="age row caption">
      {#if view.revivedFrom !== null}<span>{t('view.age', { age: formatAge(view.revivedFrom) })}</span>{/if}
      {#if view.disconnected}<span class="toned" data-tone="warning">{t('view.disconnected', { server: view.server })}</span>{/if}
    </p>
  {/if}
  {#each moves.filter((move) => !movesInMenu.includes(move)) as [position, icon] (position)}
    <IconButton {icon} label={t(`view.to.${position}`)} onclick={() => moveView(view.id, position)} />
  {/each}
  {#if view.position === 'inline'}
    <IconButton
      icon={view.collapsed ? ChevronsUpDown : ChevronsDownUp}
      label={t(view.collapsed ? 'view.expand' : 'view.collapse')}
      onclick={() => actOnView(view.id, { type: 'collapse', collapsed: !view.collapsed })}
    />
  {/if}
  <IconButton
    {id}
    icon={Info}
    label={t('view.details')}
    aria-haspopup="dialog"
    aria-expanded={screen.popup?.anchor.id === id}
    onclick={({ currentTarget }) => screen.togglePopup({ type: 'viewDetails', anchor: currentTarget, view: view.id })}
  />
  <MenuButton label={t('view.actions')} {items} />
</header>

<style>
  /* However tall a view is, its server is named for as long as any of it shows. */
  header {
    position: sticky;
    z-index: 1;
    inset-block-start: 0;
    flex: none;
    flex-wrap: wrap;
    gap: 0;
    margin: -4px;
    padding: 4px;
    border-radius: calc(var(--border-radius-lg) - 1px);
    background: var(--color-background-primary);
  }

  .name {
    position: relative;
    flex: 1;
    align-self: stretch;
    padding-inline: 8px;
    border-radius: var(--border-radius-md);
    outline-offset: -2px;
  }

  .mover {
    cursor: move;
    touch-action: none;
  }

  .icon {
    display: flex;
  }

  /* The server's name is the last thing to give way. */
  .title-text {
    flex: 0 100 auto;
  }

  .badge {
    flex: 0 1 auto;
  }

  .age {
    flex-wrap: wrap;
    gap: 0 8px;
    padding-inline-end: 8px;
    font-weight: var(--font-weight-normal);
  }

  @container (max-width: 680px) {
    .age {
      flex-basis: 100%;
      order: 1;
      padding-inline-start: 31px;
    }
  }
</style>
