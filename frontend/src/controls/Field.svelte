<!-- A label, a hint and an error around one control, which takes the attributes that tie them to it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../i18n';

  interface Control {
    id: string;
    'aria-describedby': string | undefined;
    'aria-invalid': boolean;
    'aria-required': boolean;
  }

  interface Props {
    label: string;
    hint?: string | null;
    error?: string;
    required?: boolean;
    children: Snippet<[Control]>;
  }

  let { label, hint, error, required = false, children }: Props = $props();
  const id = $props.id();
  const describedBy = $derived([error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(' ') || undefined);
</script>

<div class="stack tight">
  <div class="row small">
    <label class="strong verbatim" for={id}>{label}</label>
    {#if required}<span class="caption" aria-hidden="true">{t('form.required')}</span>{/if}
  </div>
  {@render children({ id, 'aria-describedby': describedBy, 'aria-invalid': !!error, 'aria-required': required })}
  {#if error}<p id="{id}-error" class="small toned" data-tone="danger" role="alert">{error}</p>{/if}
  {#if hint}<p id="{id}-hint" class="caption verbatim">{hint}</p>{/if}
</div>
