import type { Chat } from '../host/bindings';

type Period = 'pinned' | 'today' | 'yesterday' | 'week' | 'older';

/** Groups chats that are given pinned first, then latest first. */
export function byPeriod(chats: Chat[], now: number): [Period, Chat[]][] {
  const today = new Date(now);
  const daysAgo = (days: number) => new Date(today.getFullYear(), today.getMonth(), today.getDate() - days).getTime();
  const starts: [Period, number][] = [['today', daysAgo(0)], ['yesterday', daysAgo(1)], ['week', daysAgo(7)]];
  return [...Map.groupBy(chats, ({ pinned, updatedAt }) => (pinned ? 'pinned' : (starts.find(([, start]) => updatedAt >= start)?.[0] ?? 'older')))];
}
