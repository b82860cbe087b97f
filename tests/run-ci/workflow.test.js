// Runs the scripts of perf-gate.yml against a mock API, with the payloads of real webhooks.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');
const { getOctokit, context: blankContext } = require('@actions/github');
const examples = require('@octokit/webhooks-examples');
const { marked } = require('marked');
const yaml = require('yaml');
const { parseCommand } = require('../../run-ci/command.js');
const { root, run, write, read, resultsOf, hostileNames } = require('../support/gridfit.js');
const { mockGithub } = require('./mock-github.js');

const workflow = yaml.parse(read(`${root}/.github/workflows/perf-gate.yml`));
const { jobs } = workflow;
const example = (name) =>
  structuredClone(
    examples
      .find((event) => event.name === name)
      .examples.find(({ action }) => /created|opened/.test(action)),
  );
const [head, mergeBase, baseTip, pushed] = ['a', 'b', 'c', 'd'].map((digit) => digit.repeat(40));

let state;
let github;
let slept;
test.beforeEach(async () => {
  state = {
    pull: example('pull_request').pull_request,
    permissions: { writer: 'write' },
    mergeBase,
    baseTip,
  };
  state.pull.head.sha = head;
  github = getOctokit('token', { baseUrl: await mockGithub(state), request: { fetch } });
  slept = [];
});
test.afterEach(() => assert.deepEqual(state.violations, []));

/** Runs a job's script as actions/github-script would, but without waiting in earnest. */
async function runJob(name, payload, runId, env) {
  const outputs = {};
  const context = Object.assign(Object.create(blankContext), { payload, runId });
  const load = (file) => ({
    [name]: (toolkit, ...rest) =>
      require(path.join(root, file))[name](
        { ...toolkit, sleep: async (seconds) => slept.push(seconds) },
        ...rest,
      ),
  });
  const { script } = jobs[name].steps.find((step) => step.with.script).with;
  const AsyncFunction = runJob.constructor;
  const core = { setOutput: (key, value) => (outputs[key] = value) };
  await new AsyncFunction('github', 'context', 'core', 'require', 'process', script)(
    github,
    context,
    core,
    load,
    { env },
  );
  return outputs.job;
}

let lastRun = 0;
async function comment(body, { user = 'writer', change = () => {} } = {}) {
  const payload = example('issue_comment');
  const id = ++lastRun;
  payload.issue.pull_request = { url: state.pull.url };
  Object.assign(payload.comment, { id, body, user: { ...payload.comment.user, login: user } });
  change(payload);
  const job = await runJob('authorise', payload, id);
  if (job) state.runs[id] = 'in_progress';
  const finish = async (OUTCOME, files = {}) => {
    for (const [name, content] of Object.entries(files)) write(`results-${id}/${name}`, content);
    await runJob('report', payload, id, { JOB: job, OUTCOME, RESULTS: `results-${id}` });
    state.runs[id] = 'completed';
  };
  return { id, job: job && JSON.parse(job), finish };
}

const verdictFor = (base, now) => ({
  'verdict.json': run('gridfit', [
    'gate',
    '--json',
    write('base.json', resultsOf(base)),
    write('head.json', resultsOf(now)),
  ]).stdout,
});
const states = () => state.statuses.map((status) => status.state);
const lastComment = () => state.comments.at(-1).body;

test("only the author's own words are a command", () => {
  for (const body of [
    '> /run-ci',
    '> quoted\n/run-ci',
    '```\n/run-ci\n```',
    '````\n```\n/run-ci\n````',
    '~~~sh\r\n/run-ci',
    '    /run-ci',
    '`/run-ci`',
    'try /run-ci',
    '/run-cider',
    '<!--\n/run-ci\n-->',
    '<pre>\n/run-ci\n</pre>',
    '- ```\n  /run-ci\n  ```',
  ]) {
    assert.equal(parseCommand(body), undefined, body);
  }
  assert.deepEqual(
    parseCommand('> why?\r\n\r\n```\r\nx\r\n```\r\n/Run-CI caps=8, 32 filter="a b" ABCDEF1\r\n'),
    { verb: 'run', caps: '8,32', filter: 'a b', commit: 'abcdef1' },
  );
  assert.deepEqual(parseCommand('Fixed `<pre>` and ``<!--``.\n/run-ci'), { verb: 'run' });
  for (const word of ['cap=8', 'caps=0', 'caps=8;id', 'filter=', 'abc', '--help'])
    assert.deepEqual(parseCommand(`/run-ci ${word}`), { verb: 'mistake', mistake: word });
});

test("the job that runs strangers' code can write nothing, and no script holds an expression", () => {
  assert.deepEqual(jobs.benchmark.permissions, { contents: 'read' });
  assert.equal(jobs.benchmark['cache-mode'] ?? workflow['cache-mode'], 'none');
  for (const step of Object.values(jobs).flatMap((job) => job.steps)) {
    assert.doesNotMatch(step.run ?? step.with.script ?? '', /\$\{\{/);
    if (step.uses?.startsWith('actions/checkout'))
      assert.equal(step.with['persist-credentials'], false);
  }
  assert.match(jobs.report.if, /^always\(\)/);
});

test('git is installed before the first checkout, and only where it is missing', () => {
  const tool = (name, body) => fs.chmodSync(write(`tools/${name}`, `#!/bin/sh\n${body}\n`), 0o755);
  const install = () => run('/bin/sh', ['-ec', `PATH=$PWD/tools; ${jobs.benchmark.steps[0].run}`]);
  tool('dnf', 'exit 1');
  assert.deepEqual([install().status, /::error::.*needs git/.test(install().stdout)], [1, true]);
  tool('apt-get', 'echo "$@"');
  assert.match(install().stdout, /^install .* git$/m);
  tool('git', '');
  assert.deepEqual([install().status, /install/.test(install().stdout)], [0, false]);
});

test('the comment leads with the verdict, the rows that decided it and the next step', async () => {
  await (
    await comment('/run-ci')
  ).finish('success', verdictFor({ fast: 100, slow: 100 }, { fast: 50, slow: 110 }));
  assert.match(
    lastComment(),
    /gridfit: fail\s+\*\*1 regressed, 1 improved[^]*`slow`[^]*Next step:\*\* Fix[^]*<details>[^]*`fast`/,
  );
});

test('a run reacts, sets a status that ends, and keeps one comment', async () => {
  const first = await comment('/run-ci caps=8,32 filter=$(id)');
  assert.deepEqual(first.job, { head, mergeBase, baseTip, filter: '$(id)', caps: '8,32' });
  for (const [, key] of JSON.stringify(jobs.benchmark).matchAll(/outputs\.job\)\.(\w+)/g))
    assert.ok(key in first.job, key);
  assert.deepEqual([state.reactions, states()], [['eyes'], ['pending']]);
  await first.finish('success', verdictFor({ slow: 100, quiet: 100 }, { slow: 110, quiet: 100 }));
  assert.match(
    lastComment(),
    /gridfit: fail[^]*\| regressed \| `slow` .*\+\d+\.\d%[^]*gfx942, 304 CUs[^]*actions\/runs\/\d+#artifacts/,
  );
  assert.doesNotMatch(lastComment(), /quiet/);
  await (await comment('/run-ci')).finish('success', verdictFor({ a: 100 }, { a: 100 }));
  assert.deepEqual(
    [states(), state.comments.length],
    [['pending', 'failure', 'pending', 'success'], 1],
  );
});

test('a narrowed run cannot overrule a whole one', async () => {
  for (const body of ['/run-ci', '/run-ci filter=a', '/run-ci caps=8'])
    await (await comment(body)).finish('success', verdictFor({ a: 100 }, { a: 100 }));
  assert.deepEqual(
    state.statuses.map((status) => status.context),
    [...Array(2).fill('gridfit/perf'), ...Array(4).fill('gridfit/perf-subset')],
  );
});

test('bots, plain issues and edits start nothing and get no answer', async () => {
  for (const change of [
    (p) => (p.comment.user.type = 'Bot'),
    (p) => delete p.issue.pull_request,
    (p) => (p.action = 'edited'),
  ])
    await comment('/run-ci', { change });
  assert.deepEqual(state.calls, []);
});

test('help, mistakes and refusals get a reply, and start nothing', async () => {
  const replied = async (body, pattern, options) => {
    assert.equal((await comment(body, options)).job, undefined);
    assert.match(lastComment(), pattern);
  };
  await replied('/run-ci help', /filter=REGEX/);
  await replied('/run-ci `@everyone`<b>', /^`'@everyone'<b>` is not an option/m);
  await replied('/run-ci', /write permission/, {
    user: 'outsider',
    change: (p) => (p.comment.author_association = 'MEMBER'),
  });
  state.faults['repos/get-collaborator-permission-level'] = [{ status: 404 }];
  await replied('/run-ci', /write permission/);
  await replied('/run-ci cancel', /No run/);
  state.pull.state = 'closed';
  await replied('/run-ci', /closed/);
  assert.deepEqual(states(), []);
});

test('a fork, deleted or not, needs the full commit, and a push after the comment stops the run', async () => {
  for (const repo of [{ id: -1 }, null]) {
    state.pull.head = { sha: head, repo };
    for (const body of ['/run-ci', `/run-ci ${head.slice(0, 12)}`])
      assert.equal((await comment(body)).job, undefined);
    assert.match(lastComment(), /fork/);
    state.pull.head.sha = pushed;
    assert.equal((await comment(`/run-ci ${head}`)).job, undefined);
    await (await comment(`/run-ci ${pushed}`)).finish('cancelled');
  }
  assert.deepEqual(states(), ['pending', 'error', 'pending', 'error']);
});

test('a push during the run leaves the status on the commit that was tested', async () => {
  const started = await comment('/run-ci');
  state.pull.head.sha = pushed;
  await started.finish('success', verdictFor({ a: 100 }, { a: 100 }));
  assert.deepEqual(
    state.statuses.map((status) => status.sha),
    [head, head],
  );
  assert.match(lastComment(), /newer commits/);
});

test('a repeat queues nothing, cancel stops the run, and a newer run owns the comment', async () => {
  const first = await comment('/run-ci');
  assert.equal((await comment('/run-ci')).job, undefined);
  await comment('/run-ci cancel', { user: 'outsider' });
  await comment('/run-ci cancel');
  assert.deepEqual(state.cancelled, [first.id]);
  state.pull.head.sha = pushed;
  await comment('/run-ci');
  await first.finish('cancelled');
  assert.deepEqual(
    state.statuses.map((status) => [status.sha, status.state]),
    [
      [head, 'pending'],
      [pushed, 'pending'],
      [head, 'error'],
    ],
  );
  assert.match(state.comments[0].body, new RegExp(`running\n\n${pushed}`));
});

test('the comment is found on a later page, and an imitation is left alone', async () => {
  const imitation = `<!-- gridfit-run 999999 ${head} -->`;
  for (let id = 0; id < 250; ++id)
    state.comments.push({ id, user: { login: 'outsider' }, body: imitation });
  await (await comment('/run-ci')).finish('success', verdictFor({ a: 100 }, { a: 100 }));
  assert.deepEqual(
    [state.comments.length, state.comments.filter(({ body }) => body === imitation).length],
    [251, 250],
  );
  assert.match(lastComment(), /gridfit: pass/);
});

test('rate limits are waited out, and a 5xx never doubles the comment', async () => {
  const reset = String(Math.round(Date.now() / 1000) + 100);
  state.faults = {
    'pulls/get': [
      { status: 429, headers: { 'retry-after': '7' } },
      { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset } },
    ],
    'issues/create-comment': [{ status: 502, after: true }],
    'reactions/create-for-issue-comment': [{ status: 500 }],
  };
  const started = await comment('/run-ci');
  assert.ok(slept.length === 3 && slept[0] === 7 && slept[1] > 60, `${slept}`);
  assert.equal(state.comments.length, 1);
  state.faults['issues/list-comments'] = Array(20).fill({ status: 503 });
  await assert.rejects(started.finish('failure'));
  assert.deepEqual(states(), ['pending', 'error']);
});

test('a broken build or a garbled verdict is an error, never a regression', async () => {
  await (
    await comment('/run-ci')
  ).finish('failure', {
    ...verdictFor({ a: 1 }, { a: 2 }),
    'error.txt': 'Building the head failed\nno such header',
  });
  assert.match(lastComment(), /gridfit: error[^]*Building the head failed/);
  for (const text of [
    '',
    '{"verdict": "pass"}',
    '{"verdict": "__proto__", "rows": [], "problems": []}',
    '{"verdict": "pass", "rows": [null], "problems": []}',
  ]) {
    await (await comment('/run-ci')).finish('success', { 'verdict.json': text });
  }
  const linked = await comment('/run-ci');
  fs.mkdirSync(`results-${linked.id}`);
  fs.symlinkSync(path.resolve(write('secret', 'a secret')), `results-${linked.id}/error.txt`);
  await linked.finish('failure');
  assert.doesNotMatch(lastComment(), /secret/);
  assert.deepEqual([...new Set(states())], ['pending', 'error']);
});

test('hostile and enormous results stay text, and within the limits', async () => {
  const long = '😀'.repeat(9000);
  const rows = [...hostileNames, ...Array(300).fill(long)].map((name) => ({
    name,
    result: 'regressed',
    base: name,
    head: name,
    reason: name,
    change: 1e300,
  }));
  const verdict = {
    verdict: 'fail',
    device: hostileNames[3],
    problems: Array(100).fill(long),
    rows,
  };
  await (await comment('/run-ci')).finish('success', { 'verdict.json': verdict });
  const html = marked.parse(lastComment());
  assert.equal(html.match(/<a /g).length, 1);
  assert.doesNotMatch(html.replace(/<code>.*?<\/code>/g, ''), /script|img|@everyone|bold/);
  assert.equal(states().at(-1), 'failure');
});
