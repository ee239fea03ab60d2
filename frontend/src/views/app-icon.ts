import { AppWindow, CalendarDays, ChartColumn, FileText, ListChecks, Map, type IconNode } from 'lucide';
import type { Tool } from '../host/bindings';

const ICONS: [RegExp, IconNode][] = [
  [/chart|dashboard|analy[sz]|report|budget|monitor/i, ChartColumn],
  [/calendar|schedul|meeting/i, CalendarDays],
  [/review|task|todo|queue/i, ListChecks],
  [/pdf|document|note/i, FileText],
  [/(^|[^a-z])maps?($|[^a-z])/i, Map],
];

/** Guessed from the tool's name: a server's own icon could pass for part of the window, or cost a request. */
export function appIcon({ name }: Pick<Tool, 'name'>): IconNode {
  return ICONS.find(([pattern]) => pattern.test(name))?.[1] ?? AppWindow;
}
