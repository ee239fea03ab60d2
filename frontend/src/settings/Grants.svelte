<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import type { Grant } from '../host/bindings';
  import { host } from '../host/door';
  import { formatTime, t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { attempt } from '../state/screen.svelte';
  import Section from './Section.svelte';

  const request = $derived.by(() => {
    void mirror.grantsRevision;
    return host('grants');
  });

  function revoke(grants: Grant[]) {
    attempt(host('revoke', { grants: grants.map(({ id }) => id) }));
  }

  function reach({ chat, view, createdAt }: Grant): string {
    return [chat ? t('grants.inChat', { title: chat.title }) : t('grants.everywhere'), view, formatTime(createdAt)].filter(Boolean).join(' · ');
  }
</script>

<Section title={t('grants.title')} hint={t('grants.hint')}>
  <Loaded {request}>
    {#snippet children(grants)}
      {#each Map.groupBy(grants, ({ server }) => server) as [server, members] (server)}
        <div class="card rows" role="group" aria-label={server}>
          <div class="row">
            <h3 class="grow truncate">{server}</h3>
            <!-- Lifting a block or a refusal is no part of taking permissions away. -->
            {#if members.some(({ allowed }) => allowed)}
              <Button
                compact
                label={t('grants.revokeAll')}
                aria-label={t('grants.revokeAllOf', { server })}
                onclick={() => revoke(members.filter(({ allowed }) => allowed))}
              />
            {/if}
          </div>
          {#each members as grant (grant.id)}
            {const what = $derived(t(`grant.${grant.kind}`, { name: grant.name }))}
            {const action = $derived(t(grant.allowed ? 'grants.revoke' : 'grants.forget'))}
            <div class="row small">
              <div class="grow">
                <p class="verbatim">{what}</p>
                <p class="muted verbatim">{reach(grant)}</p>
              </div>
              {#if !grant.allowed}<span class="badge" data-tone="danger">{t('grants.refused')}</span>{/if}
              <Button quiet compact label={action} aria-label="{action}: {what}" onclick={() => revoke([grant])} />
            </div>
          {/each}
        </div>
      {:else}
        <p class="empty">{t('grants.none')}</p>
      {/each}
    {/snippet}
  </Loaded>
</Section>
