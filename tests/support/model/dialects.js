// How each kind of provider is asked, and how it streams.

const textOf = (content) => (typeof content === 'string' ? content : (content ?? []).map((part) => part.text).join(''));

const openai = {
  path: '/v1/chat/completions',
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.function.name),
    results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  }),
  stream(send, model) {
    const chunk = (fields) => send({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model, ...fields });
    const delta = (delta, reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason: reason }] });
    let index = -1;
    delta({ role: 'assistant' });
    return {
      text: (content) => delta({ content }),
      thought: (text) => delta({ reasoning_content: text }),
      call: (id, name) =>
        delta({ tool_calls: [{ index: ++index, id, type: 'function', function: { name, arguments: '' } }] }),
      arguments: (json) => delta({ tool_calls: [{ index, function: { arguments: json } }] }),
      end() {
        delta({}, index < 0 ? 'stop' : 'tool_calls');
        chunk({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 } });
        send('[DONE]');
      },
    };
  },
};

const anthropic = {
  path: '/v1/messages',
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.name),
    results: messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  }),
  stream(send, model) {
    const event = (type, fields) => send({ type, ...fields }, type);
    let index = -1;
    let open;
    let reason = 'end_turn';
    const close = () => open && event('content_block_stop', { index });
    const begin = (block) => {
      close();
      open = block.type;
      event('content_block_start', { index: ++index, content_block: block });
    };
    const usage = { input_tokens: 10, output_tokens: 1 };
    event('message_start', { message: { id: 'msg_1', type: 'message', role: 'assistant', model, content: [], usage } });
    return {
      text(text) {
        if (open !== 'text') begin({ type: 'text', text: '' });
        event('content_block_delta', { index, delta: { type: 'text_delta', text } });
      },
      thought(thinking) {
        if (open !== 'thinking') begin({ type: 'thinking', thinking: '' });
        event('content_block_delta', { index, delta: { type: 'thinking_delta', thinking } });
      },
      call(id, name) {
        reason = 'tool_use';
        begin({ type: 'tool_use', id, name, input: {} });
      },
      arguments: (json) =>
        event('content_block_delta', { index, delta: { type: 'input_json_delta', partial_json: json } }),
      end() {
        close();
        event('message_delta', { delta: { stop_reason: reason }, usage: { output_tokens: 5 } });
        event('message_stop');
      },
    };
  },
};

export const dialects = { 'openai-compatible': openai, anthropic };
