// The first job: decides whether a comment starts a run, and of which commits.
'use strict';

const { parseCommand } = require('./command.js');
const { literal } = require('./comment.js');
const { PullRequest } = require('./pull-request.js');

const help = `\`/run-ci\` compares this pull request's benchmarks with those of its merge base.

| Write | To |
|---|---|
| \`/run-ci filter=REGEX\` | run only the cases that match |
| \`/run-ci caps=8,32\` | choose the caps |
| \`/run-ci COMMIT\` | run only if this is still the head; a fork needs all 40 digits |
| \`/run-ci cancel\` | stop the run |`;

/**
 * The comment's author_association is no permission, so the API is asked. Any error denies.
 * @param {PullRequest} pull
 * @param {string} username
 */
async function mayWrite(pull, username) {
  const answer = await pull
    .call((rest) => rest.repos.getCollaboratorPermissionLevel({ ...pull.repo, username }))
    .catch(() => undefined);
  return answer?.permission === 'admin' || answer?.permission === 'write';
}

/** @param {PullRequest} pull */
async function activeRun(pull) {
  const shown = await pull.shownRun();
  if (!shown || shown.run === pull.run) return undefined;
  const run = await pull
    .call((rest) => rest.actions.getWorkflowRun({ ...pull.repo, run_id: shown.run }))
    .catch((error) => {
      if (error.status !== 404) throw error;
    });
  return run && run.status !== 'completed' ? shown : undefined;
}

/** @param {PullRequest} pull */
async function cancel(pull) {
  const active = await activeRun(pull);
  if (!active) return pull.reply('No run is in progress.');
  // Its report job still runs, and ends its status.
  await pull.call((rest) => rest.actions.cancelWorkflowRun({ ...pull.repo, run_id: active.run }));
  return pull.react('+1');
}

/**
 * @param {Awaited<ReturnType<PullRequest['details']>>} details
 * @param {string} commit
 */
function objection({ state, head, base }, commit = '') {
  if (state !== 'open') return 'This pull request is closed.';
  if (!head.sha.startsWith(commit)) {
    return `The head is now ${head.sha}, not ${literal(commit)}. Review it, and name it to run it.`;
  }
  // A fork's author can push between a review and the run, and can imitate a short prefix.
  if (head.repo?.id !== base.repo.id && commit !== head.sha) {
    return `This comes from a fork, so name the full commit that you reviewed. The head is now ${head.sha}.`;
  }
  return undefined;
}

/**
 * @param {PullRequest} pull
 * @param {import('./command.js').Command} command
 * @param {(job: object) => void} release
 */
async function start(pull, { commit, filter = '', caps = '' }, release) {
  const details = await pull.details();
  const refusal = objection(details, commit);
  if (refusal) return pull.reply(refusal);
  const head = details.head.sha;
  if ((await activeRun(pull))?.head === head) {
    return pull.reply('This commit is already running. `/run-ci cancel` stops it.');
  }
  const basehead = `${details.base.ref}...${head}`;
  const comparison = await pull.call((rest) =>
    rest.repos.compareCommitsWithBasehead({ ...pull.repo, basehead, per_page: 1 }),
  );
  const mergeBase = comparison.merge_base_commit.sha;
  const job = { head, mergeBase, baseTip: comparison.base_commit.sha, filter, caps };
  // Before the status, so that the report job runs and ends it whatever happens next.
  release(job);
  await pull.setStatus(job, 'pending', 'Benchmarking against the merge base');
  return pull.show(
    job,
    `## gridfit: running\n\n${head} against ${mergeBase}. [Follow the run](${pull.runUrl}).`,
  );
}

/** @param {import('./pull-request.js').Toolkit} toolkit */
async function authorise(toolkit) {
  const { action, issue, comment } = toolkit.context.payload;
  if (action !== 'created' || !issue?.pull_request || comment?.user.type !== 'User') return;
  const command = parseCommand(comment.body);
  if (!command) return;

  const pull = new PullRequest(toolkit);
  await pull.react('eyes');
  if (command.verb === 'help') {
    await pull.reply(help);
  } else if (command.verb === 'mistake') {
    await pull.reply(
      `${literal(command.mistake)} is not an option here, so nothing was started.\n\n${help}`,
    );
  } else if (!(await mayWrite(pull, comment.user.login))) {
    await pull.reply(
      '`/run-ci` takes write permission on this repository, which could not be confirmed for you.',
    );
  } else if (command.verb === 'cancel') {
    await cancel(pull);
  } else {
    await start(pull, command, (job) => toolkit.core.setOutput('job', JSON.stringify(job)));
  }
}

module.exports = { authorise };
