<script lang="ts">
  import type { Chat } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import Dialog from './Dialog.svelte';

  let { chat }: { chat: Chat } = $props();
  let title = $derived(chat.title);
</script>

<Dialog
  title={t('chat.renameTitle')}
  action={t('common.save')}
  disabled={title.trim() === ''}
  submit={() => host('rename_chat', { chat: chat.id, title: title.trim() })}
>
  <input class="input" dir="auto" aria-label={t('chat.title')} bind:value={title} onfocus={({ currentTarget }) => currentTarget.select()} />
</Dialog>
