<script lang="ts">
  import Quoted from '../controls/Quoted.svelte';
  import type { Question } from '../host/bindings';
  import { t } from '../i18n';
  import { linkTarget } from '../markdown/text';

  let { question }: { question: Question } = $props();
  const subject = $derived(question.subject);
  const server = $derived(question.server);
</script>

{#snippet address(url: string)}
  {const site = $derived(new URL(linkTarget(url) ?? 'about:blank').host)}
  {#if site}<p class="row small"><span class="muted">{t('question.site')}</span><strong class="verbatim">{site}</strong></p>{/if}
  <Quoted label={t('question.address')} text={url} />
{/snippet}

{#if subject.type === 'call'}
  <p class="row wrap small">
    <span class="muted">{t('question.tool')}</span>
    <code class="tool verbatim">{subject.tool}</code>
    {#if subject.claimsReadOnly}<span class="badge">{t('question.claimsReadOnly')}</span>{/if}
    {#if subject.arguments === '{}'}<span class="muted">{t('call.noArguments')}</span>{/if}
  </p>
  {#if subject.arguments !== '{}'}
    <div class="arguments stack"><Quoted label={t('call.arguments')} text={subject.arguments} /></div>
  {/if}
{:else if subject.type === 'view'}
  <code class="muted verbatim">{subject.uri}</code>
{:else if subject.type === 'localOrigin'}
  <Quoted label={t('question.localOriginHint')} text={subject.origin} />
{:else if subject.type === 'link'}
  {@render address(subject.url)}
{:else if subject.type === 'message'}
  <Quoted prose label={t('question.messageHint')} text={subject.text} />
{:else if subject.type === 'download'}
  <Quoted label={t('question.files', { count: subject.files.length })} text={subject.files.join('\n')} />
{:else if subject.type === 'sampling'}
  <Quoted prose label={t('question.samplingHint', { tokens: subject.maxTokens })} text={subject.text} />
{:else}
  <Quoted prose label={t('question.serverSays')} text={subject.message} />
  {#if subject.type === 'visit'}{@render address(subject.url)}{:else}<p class="caption">{t('question.formHint', { server })}</p>{/if}
{/if}

<style>
  .arguments {
    min-block-size: 92px;
  }

  .tool {
    font-size: var(--font-text-sm-size);
    font-weight: var(--font-weight-semibold);
  }
</style>
