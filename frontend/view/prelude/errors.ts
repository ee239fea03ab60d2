import { report } from './host';

const MAX_MESSAGE_LENGTH = 1000;

export function reportErrors(): void {
  addEventListener('error', (event) => {
    // Engines raise this for a layout that merely needed another frame.
    if (!(event instanceof ErrorEvent) || event.message.startsWith('ResizeObserver loop')) return;
    // Reported as a need for local code, which says the same in plain words.
    if (event.error instanceof EvalError && event.message.includes('unsafe-eval')) return;
    const isMuted = event.message === 'Script error.';
    reportError(isMuted ? 'the web engine withholds its details.' : event.message, event.filename, event.lineno);
  });
  addEventListener('unhandledrejection', ({ reason }) => {
    // WebKit puts an error's position on the error itself.
    const { sourceURL, line } = Object(reason) as { sourceURL?: string; line?: number };
    reportError(`Unhandled rejection: ${describe(reason)}`, sourceURL, line);
  });
}

function reportError(text: string, file?: string, line?: number): void {
  // WebKit names the file of evaluated code so.
  const inPage = !file || file === 'undefined' || file.split('#')[0] === location.href.split('#')[0];
  const place = line ? ` (line ${line}${inPage ? '' : ` of ${file.slice(0, 200)}`})` : '';
  report('error', { message: text.slice(0, MAX_MESSAGE_LENGTH) + place });
}

function describe(reason: unknown): string {
  try {
    return reason instanceof Error || typeof reason !== 'object' ? String(reason) : JSON.stringify(reason);
  } catch {
    return 'a value that cannot be written out';
  }
}
