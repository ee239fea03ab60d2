<!-- The one menu or popover that is open. Its button lives elsewhere, so that this code loads on first use. -->
<script lang="ts">
  import { DropdownMenu, Popover } from 'bits-ui';
  import { untrack } from 'svelte';
  import { locale, t } from '../i18n';
  import { directionOf } from '../i18n/language';
  import { mirror } from '../state/mirror.svelte';
  import { screen, type Popup } from '../state/screen.svelte';
  import { cover } from '../surfaces/placement';
  import ViewDetails from '../views/ViewDetails.svelte';
  import Icon from './Icon.svelte';

  let props: { popup: Popup } = $props();
  // It is still read while this closes, when the screen no longer has it.
  const popup = untrack(() => props.popup);

  function close() {
    if (screen.popup === popup) screen.popup = null;
  }

  const dir = directionOf(locale);
  const content = {
    dir,
    customAnchor: popup.anchor,
    align: 'end',
    sideOffset: 4,
    collisionPadding: 8,
    preventScroll: false,
    onInteractOutside(event: PointerEvent) {
      // The button closes it itself.
      if (popup.anchor.contains(event.target as Node)) event.preventDefault();
    },
    onCloseAutoFocus(event: Event) {
      event.preventDefault();
      if (document.activeElement === document.body) popup.anchor.focus({ preventScroll: true });
    },
  } as const;
</script>

<aside aria-label={popup.type === 'menu' ? popup.label : t('view.details')}>
  {#if popup.type === 'menu'}
    <DropdownMenu.Root open {dir} onOpenChange={close}>
      <DropdownMenu.Content {...content} class="floating popup menu" aria-label={popup.label} {@attach cover()}>
        {#each popup.items as item (item.label)}
          <DropdownMenu.Item
            class={['option', item.danger && 'toned']}
            data-tone={item.danger ? 'danger' : undefined}
            onSelect={() => {
              popup.anchor.focus();
              item.run();
            }}
          >
            {#if item.icon}<Icon icon={item.icon} />{/if}{item.label}
          </DropdownMenu.Item>
        {/each}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  {:else}
    <Popover.Root open onOpenChange={close}>
      <Popover.Content {...content} class="floating popup panel" role="dialog" aria-label={t('view.details')} {@attach cover()}>
        {const view = $derived(mirror.views.get(popup.view))}
        {#if view}<ViewDetails {view} />{/if}
      </Popover.Content>
    </Popover.Root>
  {/if}
</aside>

<style>
  :global(.popup) {
    max-block-size: var(--bits-floating-available-height);
    padding: 4px;
    overflow-y: auto;
  }

  :global(.popup.menu) {
    min-inline-size: 180px;
  }

  :global(.popup.panel) {
    inline-size: min(360px, 100vw - 16px);
  }
</style>
