// Reads what the benchmark job left. That job ran the pull request's code, so none of it is trusted.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const largestFile = 64 << 20;
const kinds = ['regressed', 'broken', 'inconclusive', 'removed', 'improved', 'new', 'pass'];

/**
 * @typedef {object} Outcome
 * @property {'pass' | 'fail' | 'inconclusive' | 'error'} verdict
 * @property {string} summary Our own words, and safe to show as they are.
 * @property {unknown[]} details
 * @property {Record<string, unknown>[]} rows
 * @property {unknown} [device]
 * @property {unknown} [detectable] The smallest slowdown that a pass could have seen.
 * @property {unknown} [repetitions] How many a side would decide it.
 * @property {boolean} [hasCpuTimes]
 */

/**
 * Empty unless it is a plain file of a sane size: a link could point at anything here.
 * @param {string} folder
 * @param {string} name
 */
function readFile(folder, name) {
  const file = path.join(folder, name);
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= largestFile ? fs.readFileSync(file, 'utf8') : '';
}

/**
 * @param {string} summary
 * @param {string[]} details
 * @returns {Outcome}
 */
function failure(summary, details = []) {
  return { verdict: 'error', summary, details, rows: [] };
}

/**
 * @param {string} folder
 * @param {string} jobResult success, failure, cancelled or skipped
 * @returns {Outcome}
 */
function readOutcome(folder, jobResult) {
  if (jobResult === 'cancelled') return failure('the run was cancelled, or ran out of time');
  if (jobResult !== 'success') {
    return failure(
      'the build or the runner failed, so nothing was compared',
      readFile(folder, 'error.txt').split('\n').filter(Boolean),
    );
  }
  try {
    const ruling = JSON.parse(readFile(folder, 'verdict.json'));
    const { verdict, rows, problems, warnings = [], device, note } = ruling;
    /** @type {Record<string, unknown>[][]} */
    const groups = kinds.map((kind) =>
      rows.filter((/** @type {any} */ row) => row.result === kind),
    );
    const counts = groups.flatMap((group, i) =>
      group.length > 0 ? `${group.length} ${kinds[i].replace('pass', 'passed')}` : [],
    );
    if (['pass', 'fail', 'inconclusive'].includes(verdict) && Array.isArray(problems)) {
      return {
        verdict,
        summary: counts.join(', ') || 'no rows',
        details: [...problems, ...warnings],
        rows: groups.flat(),
        device,
        detectable: ruling.detectable_slowdown,
        repetitions: ruling.repetitions_needed,
        hasCpuTimes: Boolean(note),
      };
    }
  } catch {
    // Whatever is wrong with the file, the answer is the same.
  }
  return failure('the benchmark job left no readable verdict');
}

module.exports = { readOutcome };
