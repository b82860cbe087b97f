// GitHub's REST API on loopback. Each request is checked against GitHub's own OpenAPI description.
'use strict';

const { once } = require('node:events');
const http = require('node:http');
const { json } = require('node:stream/consumers');
const Ajv = require('ajv');
const api = require('@octokit/openapi/generated/api.github.com.deref.json');

const ajv = new Ajv({ strict: false, validateFormats: false });
const bot = { login: 'github-actions[bot]', type: 'Bot' };

/** Each gives a status, a body and any headers. */
const handlers = {
  'repos/get-collaborator-permission-level': (state, { username }) => [
    200,
    { permission: state.permissions[username] ?? 'read' },
  ],
  'pulls/get': (state) => [200, state.pull],
  'repos/compare-commits': (state) => [
    200,
    { merge_base_commit: { sha: state.mergeBase }, base_commit: { sha: state.baseTip } },
  ],
  'reactions/create-for-issue-comment': (state, { body }) => [
    201,
    state.reactions.push(body.content),
  ],
  'actions/get-workflow-run': (state, { run_id: id }) =>
    state.runs[id] ? [200, { status: state.runs[id] }] : [404, {}],
  'actions/cancel-workflow-run': (state, { run_id: id }) => [202, state.cancelled.push(Number(id))],
  'repos/create-commit-status': (state, { sha, body }) => [
    201,
    state.statuses.push({ sha, ...body }),
  ],
  'issues/create-comment': (state, { body }) => [
    201,
    state.comments.push({ id: state.comments.length, user: bot, ...body }),
  ],
  'issues/update-comment': (state, { comment_id: id, body }) => [
    200,
    Object.assign(state.comments[id], body),
  ],
  'issues/list-comments'(state, { url }) {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', page + 1);
    return [
      200,
      state.comments.slice(size * (page - 1), size * page),
      size * page < state.comments.length ? { link: `<${url}>; rel="next"` } : {},
    ];
  },
};

const routes = Object.entries(api.paths)
  .flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ template, method, operation })),
  )
  .filter(({ operation }) => operation.operationId in handlers)
  .map((route) => ({
    ...route,
    pattern: new RegExp(`^${route.template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
  }));

function violation(operation, url, body) {
  const schema = operation.requestBody?.content['application/json'].schema;
  if (schema && !ajv.validate(schema, body)) return ajv.errorsText();
  const unknown = [
    ...Object.keys(body).filter((key) => !(key in schema.properties)),
    ...[...url.searchParams.keys()].filter(
      (key) => !operation.parameters.some(({ name }) => name === key),
    ),
  ];
  if (unknown.length > 0) return `unknown ${unknown}`;
  return body.description?.length > 140 || body.body?.length > 65536 ? 'too long' : undefined;
}

/** `state.faults[operation]` lists answers to give first. One marked `after` still takes effect. */
async function mockGithub(state) {
  Object.assign(state, {
    comments: [],
    statuses: [],
    reactions: [],
    cancelled: [],
    runs: {},
    faults: {},
    calls: [],
    violations: [],
  });
  const answer = async (request) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const route = routes.find(
      ({ method, pattern }) =>
        method === request.method.toLowerCase() && pattern.test(url.pathname),
    );
    const body = Number(request.headers['content-length']) > 0 ? await json(request) : {};
    const problem = route ? violation(route.operation, url, body) : 'no such operation';
    if (problem)
      return [422, state.violations.push(`${request.method} ${url.pathname}: ${problem}`)];
    const id = route.operation.operationId;
    state.calls.push(id);
    const fault = state.faults[id]?.shift();
    const normal =
      (!fault || fault.after) &&
      handlers[id](state, { ...route.pattern.exec(url.pathname).groups, url, body });
    return fault ? [fault.status, { message: fault.message ?? 'a fault' }, fault.headers] : normal;
  };
  const server = http.createServer(async (request, response) => {
    const [status, body, headers] = await answer(request);
    response
      .writeHead(status, { 'content-type': 'application/json', connection: 'close', ...headers })
      .end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}

module.exports = { mockGithub };
