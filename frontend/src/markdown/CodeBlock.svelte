<script lang="ts">
  import CopyButton from '../controls/CopyButton.svelte';
  import { t } from '../i18n';
  import Highlighted from './Highlighted.svelte';

  let { code, language }: { code: string; language?: string } = $props();
</script>

<div class="code-block">
  <div class="row">
    <span class="caption grow truncate">{language}</span>
    <CopyButton text={code} label={t('markdown.copyCode')} />
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <pre tabindex="0" dir="ltr"><Highlighted {code} {language} /></pre>
</div>

<style>
  .code-block {
    border: var(--line);
    border-radius: var(--border-radius-md);
    background: var(--color-background-secondary);
  }

  .row {
    padding-block-start: 2px;
    padding-inline: 12px 2px;
  }

  pre {
    padding: 0 12px 10px;
    overflow-x: auto;
    outline-offset: -2px;
    font-size: var(--font-text-sm-size);
    line-height: var(--font-text-md-line-height);
  }
</style>
