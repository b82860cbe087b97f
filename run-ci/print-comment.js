// For a rehearsal: prints the comment for a folder of results, and exits as gridfit gate does.
'use strict';

const { renderComment } = require('./comment.js');
const { readOutcome } = require('./results.js');

const [folder, jobResult, mergeBase, head] = process.argv.slice(2);
const outcome = readOutcome(folder, jobResult);
const job = { head, mergeBase, filter: process.env.FILTER, caps: process.env.CAPS };
console.log(
  renderComment(outcome, job, {
    link: `${folder}/${outcome.verdict === 'error' ? 'log.txt' : 'report.html'}`,
  }),
);
process.exitCode = { pass: 0, fail: 1, error: 2, inconclusive: 3 }[outcome.verdict];
