// The last job: ends the status and updates the comment.
'use strict';

const { renderComment } = require('./comment.js');
const { PullRequest, statusContext } = require('./pull-request.js');
const { readOutcome } = require('./results.js');

/** Only a verdict of fail is a failure: a run that could not tell says nothing against the change. */
const states = /** @type {const} */ ({
  pass: 'success',
  fail: 'failure',
  inconclusive: 'error',
  error: 'error',
});

/**
 * @param {import('./pull-request.js').Toolkit} toolkit
 * @param {{JOB: string, OUTCOME: string, RESULTS: string}} environment
 */
async function report(toolkit, { JOB, OUTCOME, RESULTS }) {
  const pull = new PullRequest(toolkit);
  const job = JSON.parse(JOB);
  const outcome = readOutcome(RESULTS, OUTCOME);

  // Nothing that fails before the status is set may leave it pending.
  const shown = await pull.shownRun().catch(() => undefined);
  const isReplaced = shown !== undefined && shown.run > pull.run;
  if (!isReplaced || shown.head !== job.head || shown.context !== statusContext(job)) {
    await pull.setStatus(job, states[outcome.verdict], `${outcome.verdict}: ${outcome.summary}`);
  }
  if (isReplaced) return;

  const isStale = (await pull.details()).head.sha !== job.head;
  const link = outcome.verdict === 'error' ? pull.runUrl : `${pull.runUrl}#artifacts`;
  await pull.show(job, renderComment(outcome, job, { link, isStale }));
}

module.exports = { report };
