import { Ban, Check, CircleAlert, CircleDashed, CircleHelp, CircleStop, Hourglass, type IconNode } from 'lucide';
import type { CallState } from '../host/bindings';
import type { MessageKey } from '../i18n';

interface Status {
  label: MessageKey;
  icon: IconNode;
  tone: 'neutral' | 'info' | 'success' | 'warning' | 'danger';
}

export function callStatus(state: CallState): Status {
  switch (state.type) {
    case 'waiting':
      return { label: 'call.waiting', icon: Hourglass, tone: 'neutral' };
    case 'running':
      return { label: 'call.running', icon: CircleDashed, tone: 'info' };
    case 'done':
      return state.isError
        ? { label: 'call.error', icon: CircleAlert, tone: 'danger' }
        : { label: 'call.done', icon: Check, tone: 'success' };
    case 'refused':
      return { label: 'call.refused', icon: Ban, tone: 'neutral' };
    case 'failed':
      return { label: 'call.failed', icon: CircleAlert, tone: 'danger' };
    case 'cancelled':
      return { label: 'call.cancelled', icon: CircleStop, tone: 'neutral' };
    case 'outcomeUnknown':
      return state.resolution
        ? { label: `call.${state.resolution}`, icon: state.resolution === 'happened' ? Check : Ban, tone: 'neutral' }
        : { label: 'call.outcomeUnknown', icon: CircleHelp, tone: 'warning' };
  }
}
