import { problemOf } from '../host/door';

/** Work that a control waits for, and whose failure is shown beside it. */
export class Task {
  busy = $state(false);
  error = $state<string | null>(null);

  /** Resolves to whether the work succeeded. */
  async run(work: () => Promise<unknown>): Promise<boolean> {
    this.busy = true;
    this.error = null;
    try {
      await work();
      return true;
    } catch (error) {
      this.error = problemOf(error).message;
      return false;
    } finally {
      this.busy = false;
    }
  }
}
