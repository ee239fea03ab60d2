<!-- The files of a draft, as items of its list of chips. -->
<script lang="ts">
  import { FileText, Hourglass } from 'lucide';
  import type { Draft } from '../composer/drafts.svelte';
  import Chip from '../controls/Chip.svelte';
  import type { File } from '../host/bindings';
  import { t } from '../i18n';
  import { focusComposer } from '../state/navigation';

  let { draft }: { draft: Draft } = $props();

  function remove(file: File) {
    draft.files = draft.files.filter((other) => other !== file);
    focusComposer();
  }
</script>

{#each draft.files as file (file)}
  {const picture = $derived(file.mimeType.startsWith('image/') ? `data:${file.mimeType};base64,${file.base64}` : undefined)}
  <li><Chip icon={FileText} {picture} label={file.name} onremove={() => remove(file)} /></li>
{/each}
{#each draft.reading as name, index (index)}
  <li><Chip icon={Hourglass} label={t('files.reading', { name })} /></li>
{/each}

<style>
  li {
    max-inline-size: 100%;
  }
</style>
