/** The items that hold every word of the query; first those whose name begins with it. `texts` gives the name first. */
export function search<Item>(items: Item[], query: string, texts: (item: Item) => (string | null | undefined)[]): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  const ranks: Item[][] = [[], [], []];
  for (const item of items) {
    const [name = '', ...others] = texts(item).map((text) => text?.toLowerCase() ?? '');
    if (!words.every((word) => name.includes(word) || others.some((text) => text.includes(word)))) continue;
    ranks[name.startsWith(words[0]) ? 0 : name.includes(words[0]) ? 1 : 2].push(item);
  }
  return ranks.flat();
}
