import type { Server } from '../host/bindings';
import { t } from '../i18n';

interface Status {
  text: string;
  tone: 'neutral' | 'info' | 'success' | 'warning' | 'danger';
}

const TONES = { starting: 'info', ok: 'success', failed: 'danger', 'needs-sign-in': 'warning', disabled: 'neutral' } as const;

export function statusOf({ blocked, status }: Server, held: boolean): Status {
  if (blocked) return { text: t('status.blocked'), tone: 'danger' };
  if (held && status.state === 'disabled') return { text: t('status.held'), tone: 'warning' };
  return { text: t(`status.${status.state}`), tone: TONES[status.state] };
}

/** One line for all servers, about whatever most needs attention. */
export function summarise(servers: Server[]): Status {
  for (const state of ['failed', 'needs-sign-in', 'starting', 'ok'] as const) {
    const count = servers.filter(({ status }) => status.state === state).length;
    if (count > 0) return { text: t(`summary.${state}`, { count }), tone: TONES[state] };
  }
  return { text: t('summary.none'), tone: 'neutral' };
}
