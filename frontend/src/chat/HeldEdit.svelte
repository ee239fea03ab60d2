<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { HeldEdit } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { ClickGuard } from '../questions/guard.svelte';
  import { attempt } from '../state/screen.svelte';

  let { edit }: { edit: HeldEdit } = $props();
  const guard = new ClickGuard();
</script>

<Notice tone="warning" text={t(`held.${edit.kind}`, { name: edit.name })} detail={edit.detail}>
  <div class="row" {@attach guard.watch}>
    <Button quiet compact label={t('settings.openFile')} onclick={() => attempt(host('open_settings_file'))} />
    <Button
      compact
      label={t('held.accept')}
      aria-disabled={guard.deaf}
      onclick={() => attempt(host('accept_edit', { key: edit.key }))}
    />
  </div>
</Notice>
