//! Each provider's request rules, and what a legal request says.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    Format, KEY, Received,
    strict::{Checked, at_most, count, list, need, only, text, word},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    User(String),
    /// As `TYPE;base64,DATA`.
    Image(String),
    Model(String),
    Call {
        id: String,
        name: String,
        arguments: Value,
    },
    Result {
        id: String,
        text: String,
        is_error: bool,
    },
}

#[derive(Debug, Default)]
pub struct Seen {
    pub system: Option<String>,
    pub items: Vec<Item>,
    pub tools: Vec<(String, Value)>,
    pub max_tokens: Option<u64>,
    pub temperature: Option<f64>,
    pub stop: Vec<Value>,
}

pub fn check(format: Format, request: &Received) -> Checked<Seen> {
    need(request.header("content-type") == "application/json", "the body is JSON")?;
    let mut seen = Seen::default();
    match format {
        Format::Chat => seen.chat(request),
        Format::Responses => seen.responses(request),
        Format::Anthropic => seen.anthropic(request),
        Format::Gemini => seen.gemini(request),
        Format::Bedrock => seen.bedrock(request),
        Format::Ollama => seen.ollama(request),
    }?;
    seen.check_order().map(|()| seen)
}

/// The role and blocks of each turn, where the sides must alternate.
fn turns<'body>(
    list_of_turns: &'body Value,
    field: &str,
    model_role: &str,
) -> Checked<Vec<(bool, &'body [Value])>> {
    let turns = list(list_of_turns)?.iter().zip(["user", model_role].into_iter().cycle());
    let turns = turns.map(|(turn, role)| {
        need(turn["role"] == role && turn[field].is_array(), "the sides alternate")?;
        Ok((role == "user", list(&turn[field])?))
    });
    turns.collect()
}

impl Seen {
    fn chat(&mut self, request: &Received) -> Checked {
        let body = &request.body;
        need(request.target.contains("/chat/completions") && body["stream"] == true, "the route")?;
        only(
            body,
            "model stream stream_options messages tools max_tokens max_completion_tokens temperature stop",
        )?;
        let limit = body.get("max_tokens").unwrap_or(&body["max_completion_tokens"]);
        self.options(limit, (&body["temperature"], 2.0), (&body["stop"], 4))?;
        for tool in list(&body["tools"])? {
            need(tool["type"] == "function", "a tool is a function")?;
            self.tool(&tool["function"]["name"], &tool["function"]["parameters"])?;
        }
        for message in list(&body["messages"])? {
            let content = &message["content"];
            match text(&message["role"])?.as_str() {
                "system" if self.items.is_empty() => self.system = Some(text(content)?),
                "tool" => self.marked_result(&message["tool_call_id"], content)?,
                "assistant" => {
                    let calls = list(&message["tool_calls"])?;
                    if !content.is_null() || calls.is_empty() {
                        self.text(false, content)?;
                    }
                    for call in calls {
                        self.encoded_call(&call["id"], &call["function"])?;
                    }
                }
                "user" if content.is_string() => self.text(true, content)?,
                "user" => list(content)?.iter().try_for_each(|block| match &block["type"] {
                    kind if kind == "image_url" => self.image_url(&block["image_url"]["url"]),
                    _ => self.text(true, &block["text"]),
                })?,
                _ => need(false, "a role is known")?,
            }
        }
        Ok(())
    }

    fn ollama(&mut self, request: &Received) -> Checked {
        let (body, options) = (&request.body, &request.body["options"]);
        need(request.target.ends_with("/api/chat") && body["stream"] == true, "the route")?;
        need(body["truncate"] == false && body["shift"] == false, "nothing is dropped unsaid")?;
        only(body, "model stream truncate shift messages tools options")?;
        only(options, "num_predict temperature stop")?;
        let temperature = (&options["temperature"], 2.0);
        self.options(&options["num_predict"], temperature, (&options["stop"], usize::MAX))?;
        for tool in list(&body["tools"])? {
            self.tool(&tool["function"]["name"], &tool["function"]["parameters"])?;
        }
        for message in list(&body["messages"])? {
            only(message, "role content thinking images tool_calls tool_name tool_call_id")?;
            let content = &message["content"];
            match text(&message["role"])?.as_str() {
                "system" if self.items.is_empty() => self.system = Some(text(content)?),
                "tool" => {
                    text(&message["tool_name"])?;
                    self.marked_result(&message["tool_call_id"], content)?;
                }
                "assistant" | "user" if content.is_null() => {}
                role @ ("assistant" | "user") => self.text(role == "user", content)?,
                _ => need(false, "a role is known")?,
            }
            // It takes no type with an image, and finds out for itself.
            for image in list(&message["images"])? {
                let is_jpeg = text(image)?.starts_with("/9j/");
                self.image(if is_jpeg { "image/jpeg" } else { "image/png" }, image)?;
            }
            for call in list(&message["tool_calls"])? {
                self.call(&call["id"], &call["function"]["name"], &call["function"]["arguments"])?;
            }
        }
        Ok(())
    }

    fn responses(&mut self, request: &Received) -> Checked {
        let body = &request.body;
        need(request.target == "/v1/responses" && body["stream"] == true, "the route")?;
        need(request.header("authorization") == format!("Bearer {KEY}"), "the key")?;
        only(
            body,
            "model stream reasoning store include instructions input tools max_output_tokens temperature",
        )?;
        self.options(&body["max_output_tokens"], (&body["temperature"], 2.0), (&Value::Null, 0))?;
        need(self.max_tokens.is_none_or(|limit| limit >= 16), "the limit is at least 16")?;
        need(list(&body["tools"])?.len() <= 128, "at most 128 tools")?;
        for tool in list(&body["tools"])? {
            need(
                tool["type"] == "function" && tool["strict"] == false,
                "a tool is a lax function",
            )?;
            self.tool(&tool["name"], &tool["parameters"])?;
        }
        self.system = body["instructions"].as_str().map(str::to_owned);
        for item in list(&body["input"])? {
            match text(&item["type"])?.as_str() {
                "reasoning" => text(&item["encrypted_content"]).map(drop)?,
                "function_call" => self.encoded_call(&item["call_id"], item)?,
                "function_call_output" => self.marked_result(&item["call_id"], &item["output"])?,
                _ if item["role"] == "assistant" => self.text(false, &item["content"])?,
                _ => list(&item["content"])?.iter().try_for_each(|block| match &block["type"] {
                    kind if kind == "input_text" => self.text(true, &block["text"]),
                    _ => self.image_url(&block["image_url"]),
                })?,
            }
        }
        Ok(())
    }

    fn anthropic(&mut self, request: &Received) -> Checked {
        let body = &request.body;
        need(request.target.ends_with("/v1/messages") && body["stream"] == true, "the route")?;
        need(request.header("x-api-key") == KEY, "the key")?;
        need(request.header("anthropic-version") == "2023-06-01", "the version")?;
        only(body, "model stream max_tokens system messages tools temperature stop_sequences")?;
        self.options(
            &body["max_tokens"],
            (&body["temperature"], 1.0),
            (&body["stop_sequences"], 8191),
        )?;
        need(self.max_tokens.is_some(), "there is a limit")?;
        self.stop.iter().try_for_each(|stop| text(stop).map(drop))?;
        need(count(body, &|block| block.get("cache_control").is_some()) <= 4, "four cache marks")?;
        for tool in list(&body["tools"])? {
            only(tool, "name description input_schema eager_input_streaming cache_control")?;
            self.claude_tool(&tool["name"], &tool["input_schema"])?;
        }
        self.system =
            list(&body["system"])?.first().map(|block| text(&block["text"])).transpose()?;
        for (is_user, blocks) in turns(&body["messages"], "content", "assistant")? {
            for block in blocks {
                match (text(&block["type"])?.as_str(), is_user) {
                    ("text", _) => self.text(is_user, &block["text"]),
                    ("image", true) => {
                        self.image(&text(&block["source"]["media_type"])?, &block["source"]["data"])
                    }
                    ("tool_use", false) => self.call(&block["id"], &block["name"], &block["input"]),
                    ("tool_result", true) => self.result(
                        &block["tool_use_id"],
                        &block["content"],
                        block["is_error"] == true,
                    ),
                    ("thinking", false) => text(&block["signature"]).map(drop),
                    ("redacted_thinking", false) => text(&block["data"]).map(drop),
                    _ => need(false, "a block suits its side"),
                }?;
            }
        }
        Ok(())
    }

    fn gemini(&mut self, request: &Received) -> Checked {
        let (body, target) = (&request.body, &request.target);
        need(target.starts_with("/v1beta/models/gemini-"), "the route names the model")?;
        need(target.ends_with(":streamGenerateContent?alt=sse"), "the route")?;
        need(request.header("x-goog-api-key") == KEY, "the key")?;
        only(body, "systemInstruction contents tools generationConfig")?;
        let config = &body["generationConfig"];
        self.options(
            &config["maxOutputTokens"],
            (&config["temperature"], 2.0),
            (&config["stopSequences"], 5),
        )?;
        for tool in list(&body["tools"][0]["functionDeclarations"])? {
            let first = text(&tool["name"])?.remove(0);
            need(first.is_alphabetic() || first == '_', "a name starts with a letter")?;
            self.tool(&tool["name"], &tool["parametersJsonSchema"])?;
        }
        self.system = body["systemInstruction"]["parts"][0]["text"].as_str().map(str::to_owned);
        for (is_user, parts) in turns(&body["contents"], "parts", "model")? {
            let first_call = parts.iter().find(|part| part.get("functionCall").is_some());
            let is_signed = first_call.is_none_or(|part| part["thoughtSignature"].is_string());
            need(is_signed || !target.contains("gemini-3"), "the first call of a turn is signed")?;
            for part in parts {
                if let Some(call) = part.get("functionCall") {
                    self.call(&call["id"], &call["name"], &call["args"])?;
                } else if let Some(result) = part.get("functionResponse") {
                    text(&result["name"])?;
                    let error = result["response"].get("error");
                    self.result(
                        &result["id"],
                        error.unwrap_or(&result["response"]["output"]),
                        error.is_some(),
                    )?;
                } else if let Some(image) = part.get("inlineData") {
                    need(image["mimeType"] != "image/gif", "no GIF")?;
                    self.image(&text(&image["mimeType"])?, &image["data"])?;
                } else {
                    self.text(is_user, &part["text"])?;
                }
            }
        }
        Ok(())
    }

    fn bedrock(&mut self, request: &Received) -> Checked {
        let (body, route) = (&request.body, Vec::from_iter(request.target.split('/')));
        need(matches!(route[..], ["", "model", _, "converse-stream"]), "the route")?;
        need(!request.header("authorization").is_empty(), "a key or a signature")?;
        only(body, "system messages toolConfig inferenceConfig")?;
        let config = &body["inferenceConfig"];
        self.options(
            &config["maxTokens"],
            (&config["temperature"], 1.0),
            (&config["stopSequences"], 4),
        )?;
        for tool in list(&body["toolConfig"]["tools"])? {
            let Some(tool) = tool.get("toolSpec") else {
                need(route[2].contains("claude"), "only Claude caches tools")?;
                continue;
            };
            tool.get("description").map(text).transpose()?;
            only(&tool["inputSchema"]["json"], "type properties required $defs definitions")?;
            self.claude_tool(&tool["name"], &tool["inputSchema"]["json"])?;
        }
        self.system =
            list(&body["system"])?.first().map(|block| text(&block["text"])).transpose()?;
        for (is_user, blocks) in turns(&body["messages"], "content", "assistant")? {
            for block in blocks {
                let fields = Vec::from_iter(block.as_object().into_iter().flatten());
                let [(kind, value)] = fields[..] else {
                    return need(false, "a block has one field");
                };
                match (kind.as_str(), is_user) {
                    ("text", _) => self.text(is_user, value),
                    ("image", true) => self.image(
                        &format!("image/{}", text(&value["format"])?),
                        &value["source"]["bytes"],
                    ),
                    ("toolUse", false) => {
                        self.call(&value["toolUseId"], &value["name"], &value["input"])
                    }
                    ("toolResult", true) => {
                        self.marked_result(&value["toolUseId"], &value["content"][0]["text"])
                    }
                    ("reasoningContent", false) | ("cachePoint", _) => Ok(()),
                    _ => need(false, "a block suits its side"),
                }?;
            }
        }
        Ok(())
    }

    /// `temperature` and `stop` come with the most that the provider takes.
    fn options(
        &mut self,
        limit: &Value,
        temperature: (&Value, f64),
        stop: (&Value, usize),
    ) -> Checked {
        (self.max_tokens, self.temperature) = (limit.as_u64(), temperature.0.as_f64());
        self.stop = list(stop.0)?.to_vec();
        need(self.stop.len() <= stop.1 && !self.stop.contains(&"".into()), "few stop sequences")?;
        at_most(temperature.0, temperature.1)
    }

    fn tool(&mut self, name: &Value, schema: &Value) -> Checked {
        let name = word(name, 64, "_-")?;
        need(self.tools.iter().all(|(other, _)| *other != name), "tool names are unique")?;
        need(schema["type"] == "object" && schema["properties"].is_object(), "an object schema")?;
        let banned = ["anyOf", "oneOf", "allOf", "enum", "not", "$ref"];
        need(banned.iter().all(|keyword| schema.get(keyword).is_none()), "a plain root")?;
        let lacks_items = |part: &Value| part["type"] == "array" && !part["items"].is_object();
        need(count(schema, &lacks_items) == 0, "an array has items")?;
        self.tools.push((name, schema.clone()));
        Ok(())
    }

    fn claude_tool(&mut self, name: &Value, schema: &Value) -> Checked {
        for (property, _) in schema["properties"].as_object().into_iter().flatten() {
            word(&property.as_str().into(), 64, "_.-")?;
        }
        self.tool(name, schema)
    }

    fn text(&mut self, is_user: bool, value: &Value) -> Checked {
        self.items.push(if is_user { Item::User } else { Item::Model }(text(value)?));
        Ok(())
    }

    fn image(&mut self, mime_type: &str, base64: &Value) -> Checked {
        let (kinds, base64) =
            (["image/png", "image/jpeg", "image/gif", "image/webp"], text(base64)?);
        need(kinds.contains(&mime_type) && base64.len() <= 5_000_000, "a small, ordinary image")?;
        self.items.push(Item::Image(format!("{mime_type};base64,{base64}")));
        Ok(())
    }

    fn image_url(&mut self, url: &Value) -> Checked {
        let url = text(url)?;
        let parts = url.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        let (mime_type, base64) = parts.ok_or("broken rule: an image is a data URL")?;
        self.image(mime_type, &base64.into())
    }

    fn call(&mut self, id: &Value, name: &Value, arguments: &Value) -> Checked {
        need(arguments.is_object(), "arguments are an object")?;
        need(!self.tools.is_empty(), "a chat with calls offers tools")?;
        let (id, name) = (word(id, 40, "_-")?, word(name, 64, "_-")?);
        self.items.push(Item::Call { id, name, arguments: arguments.clone() });
        Ok(())
    }

    fn encoded_call(&mut self, id: &Value, function: &Value) -> Checked {
        let arguments = serde_json::from_str(&text(&function["arguments"])?).unwrap_or_default();
        self.call(id, &function["name"], &arguments)
    }

    fn result(&mut self, id: &Value, content: &Value, is_error: bool) -> Checked {
        self.items.push(Item::Result { id: text(id)?, text: text(content)?, is_error });
        Ok(())
    }

    fn marked_result(&mut self, id: &Value, content: &Value) -> Checked {
        let error = text(content)?.strip_prefix("Error: ").map(Value::from);
        self.result(id, error.as_ref().unwrap_or(content), error.is_some())
    }

    fn check_order(&self) -> Checked {
        let (mut ids, mut unanswered) = (HashSet::new(), HashSet::new());
        for item in &self.items {
            match item {
                Item::Call { id, .. } => {
                    need(ids.insert(id) && unanswered.insert(id), "ids are unique")
                }
                Item::Result { id, .. } => need(unanswered.remove(id), "a result follows its call"),
                _ => need(unanswered.is_empty(), "results come first"),
            }?;
        }
        let images = self.items.iter().filter(|item| matches!(item, Item::Image(_)));
        need(images.count() <= 20, "at most twenty images")?;
        need(unanswered.is_empty(), "every call has a result")?;
        need(
            matches!(self.items.first(), Some(Item::User(_) | Item::Image(_))),
            "the user starts",
        )?;
        need(!matches!(self.items.last(), Some(Item::Model(_))), "the user's side ends")
    }
}
