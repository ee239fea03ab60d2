// Runs before a view's own code. It is as untrusted as the view: it helps and reports, and the host checks.

import { backUnreadableText } from './canvas';
import type { Config } from './config';
import { adaptMcpUi } from './dialects/mcp-ui';
import { adaptOpenAi } from './dialects/openai';
import { allowPatchingParent } from './dialects/patchable-parent';
import { keepBlobs } from './downloads';
import { reportEdits } from './edits';
import { reportErrors } from './errors';
import { refuseClipboardWrites, removePeerConnections, reportDialogs } from './features';
import { notify } from './host';
import { serveInspection } from './inspection';
import { forwardLinks } from './links';
import { persistLocalStorage } from './storage';
import { reportRefusedCode, reportViolations } from './violations';

export default function prelude(config: Config): void {
  document.currentScript?.remove();
  reportErrors();
  serveInspection(config);
  reportViolations();
  if (!config.localCode) reportRefusedCode();
  persistLocalStorage(config.localStorage, config.storageLimit);
  keepBlobs();
  forwardLinks();
  backUnreadableText();
  removePeerConnections();
  reportDialogs();
  if (!config.permissions.includes('clipboardWrite')) refuseClipboardWrites();
  addEventListener('load', () => notify('vitrine/loaded'), { once: true });
  reportEdits();

  allowPatchingParent();
  if (config.dialect === 'openai') adaptOpenAi(config);
  if (config.dialect === 'mcp-ui') adaptMcpUi(config);
}
