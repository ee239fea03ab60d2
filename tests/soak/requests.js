// A request to a model, read as a strict provider would.
import assert from 'node:assert/strict';

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));

/** OpenAI's messages in Anthropic's shape, whose rules include OpenAI's. */
function asTurns(messages) {
  const turns = [];
  let previous;
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of messages) {
    const asked = calls.map(({ id, function: it }) => ({ type: 'tool_use', id, name: it.name, input: JSON.parse(it.arguments) }));
    const blocks = role === 'tool' ? [{ type: 'tool_result', tool_use_id: id, content }] : [...blocksOf(content), ...asked];
    if (previous === 'tool' && role !== 'assistant') turns.at(-1).content.push(...blocks);
    else if (role !== 'system') turns.push({ role: role === 'tool' ? 'user' : role, content: blocks });
    previous = role;
  }
  return turns;
}

/** Gives each call as `{ name, input, result }`. Throws if a provider would refuse the request. */
export function readStrictly({ messages, tools = [] }) {
  const turns = asTurns(messages);
  assert.equal(turns.length % 2, 1, 'the user has the last word');
  const calls = new Map();
  let open = [];
  for (const [index, { role, content }] of turns.entries()) {
    assert.equal(role, index % 2 ? 'assistant' : 'user', 'the sides alternate');
    assert.ok(content.length && content.every(({ type, text }) => type !== 'text' || text.trim()), 'nothing is empty');
    const results = content.filter(({ type }) => type === 'tool_result');
    assert.deepEqual(results.map((it) => it.tool_use_id).sort(), open.sort(), 'each call has one result, in the next turn');
    assert.deepEqual(content.slice(0, results.length), results, 'results come first');
    for (const { tool_use_id: id, content } of results) calls.get(id).result = JSON.stringify(content);
    open = [];
    for (const { id, name, input } of content.filter(({ type }) => type === 'tool_use')) {
      assert.ok(/^[\w-]+$/.test(id) && !calls.has(id), 'the id of a call is legal and new');
      assert.ok(/^[\w-]{1,64}$/.test(name) && input?.constructor === Object, 'a call has a name and arguments');
      assert.ok(tools.length, 'a request with calls offers tools');
      calls.set(id, { name, input });
      open.push(id);
    }
  }
  return [...calls.values()];
}
