// One agent works and leaves, and another takes over. Usage: node - WHEREWASI REPOSITORY
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

const [command, project] = process.argv.slice(2);

async function agent(name, options, work) {
  const client = new Client({ name, version: "1" }, options);
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));
  const validators = new Map();
  for (const tool of (await client.listTools()).tools) {
    assert.ok(tool.outputSchema?.properties, `${tool.name} describes its reply`);
    validators.set(tool.name, new AjvJsonSchemaValidator().getValidator(tool.outputSchema));
  }
  async function call(name, given) {
    const result = await client.callTool({ name, arguments: given });
    assert.ok(!result.isError, JSON.stringify(result));
    const { valid, errorMessage } = validators.get(name)(result.structuredContent);
    assert.ok(valid, `${name}: ${errorMessage}`);
    const mistyped = Object.keys(result.structuredContent).map((key) => [key, 0.5]);
    assert.ok(!validators.get(name)(Object.fromEntries(mistyped)).valid, `${name}'s schema checks types`);
    assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    return result.structuredContent;
  }
  try {
    const outcome = await work(call, client);
    assert.deepEqual(faults, []);
    return outcome;
  } finally {
    await client.close();
  }
}

const step = (id, status) => ({ id, description: `step ${id}`, status });

const session = await agent("first", {}, async (call) => {
  await call("capture", { project, hypothesis: "stale tokens in the cache", next: "log the key" });
  const { sessionId: session_id } = await call("start_agent_session", { project, scope: ["auth"] });
  await call("update_agent_session", {
    session_id,
    decisions_made: ["Key the cache by user"],
    open_items: ["Check the TTL", "Ask about Redis"],
    plan_steps: [step("1", "completed"), step("2", "pending"), step("3", "in_progress"), step("4", "blocked")],
  });
  await call("link_external_event", { session_id, source: "other", url: "https://example.com/7", text: "Agreed" });
  const ended = await call("end_agent_session", {
    session_id,
    summary: "Keyed the cache by user.",
    resolved_items: ["Ask about Redis"],
    related_insights: ["Tokens outlive their sessions"],
  });
  assert.deepEqual([ended.decisionsMade, ended.relatedInsightsSaved], [["Key the cache by user"], 1]);
  return session_id;
});

// This one negotiates the newest protocol, where the first took the client's default.
await agent("second", { versionNegotiation: { mode: "auto" } }, async (call, client) => {
  assert.ok(client.getNegotiatedProtocolVersion() >= "2026-07-28");
  const reply = await call("get_agent_briefing", { project });
  assert.equal(reply.lastSession.sessionId, session);
  assert.match(JSON.stringify(reply.briefing.activeIssues), /Check the TTL/);
  assert.equal(JSON.stringify(reply).match(/Check the TTL/g).length, 1);
  assert.doesNotMatch(JSON.stringify(reply.briefing.activeIssues), /Ask about Redis/);
  assert.deepEqual(
    reply.briefing.actionable.map((each) => each.description),
    ["step 3", "step 4", "step 2"],
  );
  for (const text of ["Key the cache by user", "stale tokens in the cache", "log the key"]) {
    assert.ok(JSON.stringify(reply).includes(text), `the briefing holds "${text}"`);
  }
  assert.equal((await call("get_session_history", { project })).count, 1);
  assert.equal((await call("get_session_delta", { project, since: "2020-01-01T00:00:00Z" })).changedSessions, 1);
  assert.equal((await call("search_memory", { project, query: "outlive" })).count, 1);
  assert.ok((await call("search", { project, query: "stale tokens" })).results.length);
  assert.equal((await call("resume", { project })).next, "log the key");
  assert.equal((await call("projects", {})).projects.length, 1);

  const refused = await client.callTool({ name: "end_agent_session", arguments: { session_id: "nobody" } });
  assert.ok(refused.isError);
  assert.equal(JSON.parse(refused.content[0].text).error.code, "not_found");
});
