<script lang="ts">
  import Field from '../controls/Field.svelte';
  import { isComposing } from '../controls/keys';
  import { t } from '../i18n';
  import type { SchemaForm } from './form.svelte';
  import { formatExample } from './values';

  const MAX_ROWS = 8;
  const ROW_LENGTH = 70;

  let { form }: { form: SchemaForm } = $props();
  const id = $props.id();

  function focusFirstError(fields: HTMLElement) {
    if (form.attempts > 0) fields.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }

  function rowsFor(text: string): number {
    return Math.min(MAX_ROWS, Math.max(text.split('\n', MAX_ROWS).length, Math.ceil(text.length / ROW_LENGTH)));
  }

  function submitOnEnter(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  function toggle(picked: number[], choice: number, on: boolean): number[] {
    return on ? [...picked, choice] : picked.filter((other) => other !== choice);
  }
</script>

<div class="stack" {@attach focusFirstError}>
  {#each form.fields as { name, label, hint, required, control }, index (name)}
    {const input = $derived(form.inputs[index])}
    {const error = $derived(form.error(index))}
    {#if control.type === 'checkbox'}
      <div>
        <label class="check small strong">
          <input type="checkbox" aria-describedby="{id}-{index}" bind:checked={input.ticked} /><span class="verbatim">{label}</span>
        </label>
        <p id="{id}-{index}" class="caption verbatim">{hint}</p>
      </div>
    {:else if control.type === 'multiple'}
      <fieldset aria-describedby="{id}-{index}">
        <legend class="small strong verbatim">{label}</legend>
        <div class="row wrap choices">
          {#each control.choices as choice, at (at)}
            <label class="check small">
              <input
                type="checkbox"
                aria-invalid={!!error}
                bind:checked={() => input.picked.includes(at), (on) => (input.picked = toggle(input.picked, at, on))}
              />
              <span class="verbatim">{choice.label}</span>
            </label>
          {/each}
        </div>
        {#if error}<p class="small toned" data-tone="danger" role="alert">{error}</p>{/if}
        <p id="{id}-{index}" class="caption verbatim">{hint}</p>
      </fieldset>
    {:else}
      <Field {label} {hint} {required} {error}>
        {#snippet children(attributes)}
          {#if control.type === 'select'}
            <select class="input" {...attributes} bind:value={input.text}>
              <option value="">{t(required ? 'form.choose' : 'form.unset')}</option>
              {#each control.choices as choice, at (at)}<option value={String(at)}>{choice.label}</option>{/each}
            </select>
          {:else if control.type === 'number'}
            <input class="input" inputmode="decimal" {...attributes} bind:value={input.text} />
          {:else if control.type === 'text'}
            <!-- A text area, because a text field would drop the line breaks of a default or a paste. -->
            <textarea
              class="input growing"
              rows={rowsFor(input.text)}
              dir="auto"
              onkeydown={submitOnEnter}
              placeholder={formatExample(control.format)}
              {...attributes}
              bind:value={input.text}
            ></textarea>
          {:else}
            <textarea
              class={['input', { code: control.type === 'json' }]}
              rows="3"
              spellcheck="false"
              placeholder={t(`form.${control.type}`)}
              {...attributes}
              bind:value={input.text}
            ></textarea>
          {/if}
        {/snippet}
      </Field>
    {/if}
  {/each}
</div>

<style>
  .growing {
    resize: none;
  }

  .choices {
    gap: 0 16px;
  }
</style>
