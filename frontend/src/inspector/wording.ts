import type { Traffic } from '../host/bindings';
import { locale, t } from '../i18n';

const clock = new Intl.DateTimeFormat(locale, { hour: '2-digit', minute: '2-digit', second: '2-digit', fractionalSecondDigits: 3, hour12: false });

export function clockTime(time: number): string {
  return clock.format(time);
}

export function describe({ label, channel, peer, sent, isAnswer, isError }: Traffic): string {
  const kind = isError ? 'error' : isAnswer ? 'answer' : 'other';
  return t('inspector.message', { label: label || t('inspector.unlabelled'), kind, way: sent ? 'to' : 'from', channel, peer });
}
