<script lang="ts">
  import type { MarkedToken, Token, Tokens } from 'marked';
  import ExternalLink from '../controls/ExternalLink.svelte';
  import { t } from '../i18n';
  import CodeBlock from './CodeBlock.svelte';
  import type { MathsToken } from './maths-syntax';
  import Maths from './Maths.svelte';
  import { decodeEntities, isEmbeddedImage, linkTarget } from './text';

  const MAX_DEPTH = 40;

  let { tokens }: { tokens: Token[] } = $props();

  // Models begin at any depth and skip others. Screen readers get two levels, the first of them under the page's title.
  const topDepth = $derived(tokens.find((token): token is Tokens.Heading => token.type === 'heading')?.depth ?? 6);
</script>

{#snippet all(tokens: Token[], depth: number)}
  {#each tokens as token, index (index)}{@render one(token as MarkedToken, depth + 1)}{/each}
{/snippet}

{#snippet cells(tag: 'th' | 'td', row: Tokens.TableCell[], depth: number)}
  <tr>
    {#each row as cell, index (index)}
      <svelte:element this={tag} style:text-align={cell.align}>{@render all(cell.tokens, depth)}</svelte:element>
    {/each}
  </tr>
{/snippet}

{#snippet one(token: MarkedToken | MathsToken, depth: number)}
  {#if depth > MAX_DEPTH}
    {token.raw}
  {:else if token.type === 'text'}
    {#if token.tokens}{@render all(token.tokens, depth)}{:else}{decodeEntities(token.text)}{/if}
  {:else if token.type === 'paragraph'}
    <p dir="auto">{@render all(token.tokens, depth)}</p>
  {:else if token.type === 'strong' || token.type === 'em' || token.type === 'del' || token.type === 'blockquote'}
    <svelte:element this={token.type}>{@render all(token.tokens, depth)}</svelte:element>
  {:else if token.type === 'codespan'}
    <code>{token.text}</code>
  {:else if token.type === 'code'}
    <CodeBlock code={token.text} language={token.lang} />
  {:else if token.type === 'maths'}
    <Maths {token} />
  {:else if token.type === 'heading'}
    <!-- The page's own title is the only h1. -->
    <svelte:element this={`h${Math.min(token.depth + 1, 6)}`} aria-level={token.depth > topDepth ? 3 : 2} dir="auto">
      {@render all(token.tokens, depth)}
    </svelte:element>
  {:else if token.type === 'list'}
    <svelte:element this={token.ordered ? 'ol' : 'ul'} dir="auto" start={token.start === '' ? undefined : token.start}>
      {#each token.items as item, index (index)}
        <li class={{ task: item.task }}>{@render all(item.tokens, depth)}</li>
      {/each}
    </svelte:element>
  {:else if token.type === 'checkbox'}
    <input type="checkbox" disabled checked={token.checked} aria-label={t('markdown.task')} />
  {:else if token.type === 'table'}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <div class="table" tabindex="0" dir="auto">
      <table>
        <thead>{@render cells('th', token.header, depth)}</thead>
        <tbody>
          {#each token.rows as row, index (index)}{@render cells('td', row, depth)}{/each}
        </tbody>
      </table>
    </div>
  {:else if token.type === 'link'}
    <ExternalLink href={decodeEntities(token.href)}>{@render all(token.tokens, depth)}</ExternalLink>
  {:else if token.type === 'image'}
    {#if isEmbeddedImage(token.href)}
      <img src={token.href} alt={token.text} />
    {:else}
      {const url = $derived(linkTarget(decodeEntities(token.href)))}
      {#if url}
        <ExternalLink href={url}>{t('markdown.remoteImage', { name: token.text, host: new URL(url).host })}</ExternalLink>
      {:else}
        {token.text}
      {/if}
    {/if}
  {:else if token.type === 'br' || (token.type === 'html' && /^<br\s*\/?>$/i.test(token.raw))}
    <br />
  {:else if token.type === 'hr'}
    <hr />
  {:else if token.type === 'html' && token.block}
    <p class="verbatim">{token.text.trimEnd()}</p>
  {:else if token.type === 'html' || token.type === 'escape'}
    {token.text}
  {/if}
{/snippet}

{@render all(tokens, 0)}
