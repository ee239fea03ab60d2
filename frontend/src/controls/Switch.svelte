<!-- Shows the host's state alone: it moves when the change has been made, not when it is clicked. -->
<script lang="ts">
  let { label, checked, onchange }: { label: string; checked: boolean; onchange: (checked: boolean) => void } = $props();
</script>

<button type="button" role="switch" aria-checked={checked} aria-label={label} onclick={() => onchange(!checked)}></button>

<style>
  button {
    display: flex;
    flex: none;
    inline-size: 34px;
    block-size: 24px;
    padding: 2px;
    border: solid transparent;
    border-width: 2px 0;
    border-radius: 10px / 12px;
    background: var(--color-border-primary) padding-box;
  }

  button::before {
    inline-size: 16px;
    border-radius: var(--border-radius-full);
    background: var(--color-background-primary);
    content: '';
  }

  [aria-checked='true'] {
    justify-content: end;
    background-color: var(--color-ring-primary);
  }
</style>
