<script lang="ts">
  import { Check, Copy } from 'lucide';
  import { t } from '../i18n';
  import { attempt } from '../state/screen.svelte';
  import IconButton from './IconButton.svelte';

  const CONFIRM_MS = 1500;

  let { text, label }: { text: string; label: string } = $props();
  let copied = $state(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), CONFIRM_MS);
  }
</script>

<IconButton icon={copied ? Check : Copy} label={copied ? t('common.copied') : label} onclick={() => attempt(copy())} />
