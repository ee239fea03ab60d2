<!-- Views stay on the stage and beside it. Questions and the composer lie below it, where no view can reach. -->
<script lang="ts">
  import Composer from '../composer/Composer.svelte';
  import FindBar from '../find/FindBar.svelte';
  import { finder } from '../find/finder.svelte';
  import { mirror } from '../state/mirror.svelte';
  import { questionsHere } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import Welcome from './Welcome.svelte';

  const loadConversation = () => import('./Conversation.svelte');
  const loadQuestion = () => import('../questions/QuestionCard.svelte');
  const loadPinned = () => import('../views/PinnedView.svelte');

  const chat = $derived(mirror.chat);
  const pinned = $derived(mirror.viewAt('pinned'));
  const questions = $derived(questionsHere());
</script>

<div class={['page', { stacked: screen.narrow.current }]}>
  <div class="chat">
    {#if finder.isOpen}<FindBar />{/if}
    <div class="stage" data-clips-surfaces>
      {#if chat === null}
        <Welcome />
      {:else}
        {#await loadConversation() then { default: Conversation }}
          {#key chat}<Conversation {chat} />{/key}
        {/await}
      {/if}
    </div>
    <!-- The transcript's code loads while the first message is typed, so that it does not hold up the reply. -->
    <div class="dock column stack" bind:clientWidth={screen.columnWidth} oninput={loadConversation}>
      {#each questions.slice(0, 1) as question (question.id)}
        {#await loadQuestion() then { default: QuestionCard }}<QuestionCard {question} waiting={questions.length - 1} />{/await}
      {/each}
      <Composer />
    </div>
  </div>
  {#each pinned ? [pinned] : [] as view (view.id)}
    {#await loadPinned() then { default: PinnedView }}<PinnedView {view} />{/await}
  {/each}
</div>

<style>
  .page {
    display: flex;
    flex: 1;
    min-block-size: 0;
  }

  .stacked {
    flex-direction: column-reverse;
  }

  .chat {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-inline-size: 0;
    min-block-size: 0;
  }

  .stacked .chat {
    flex: 1 0 auto;
    max-block-size: 100%;
  }

  .stage {
    position: relative;
    flex: 1 1 0;
    min-block-size: 0;
    overflow: clip;
  }

  .dock {
    gap: 8px;
    min-block-size: 0;
    padding-block: 4px 16px;
  }
</style>
