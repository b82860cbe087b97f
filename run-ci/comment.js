// The comment, as Markdown.
'use strict';

// These limits keep a comment under GitHub's 65,536 characters.
const mostRows = 20;
const mostDetails = 21;
const longestText = 200;

/** @type {Record<import('./results.js').Outcome['verdict'], string[]>} */
const decidingResults = {
  fail: ['regressed', 'broken'],
  inconclusive: ['inconclusive', 'removed'],
  pass: [],
  error: [],
};

/**
 * As code, in which nothing is a link, a mention or markup.
 * @param {unknown} value
 */
function literal(value) {
  const whole = typeof value === 'string' ? value : '';
  const cut = whole.length > longestText ? `${whole.slice(0, longestText)}…` : whole;
  const text = cut
    .replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, ' ')
    .replaceAll('`', "'")
    .replaceAll('|', '¦')
    .trim();
  return text && `\`${text}\``;
}

/** @param {unknown} fraction */
function percent(fraction) {
  return typeof fraction === 'number'
    ? `${fraction > 0 ? '+' : ''}${(100 * fraction).toFixed(1)}%`
    : '';
}

/** @param {Record<string, unknown>} row */
function tableRow(row) {
  const interval =
    typeof row.change_high === 'number'
      ? ` (${percent(row.change_low)} to ${percent(row.change_high)})`
      : '';
  const [name, base, head, reason] = [row.name, row.base, row.head, row.reason].map(literal);
  return `| ${row.result} | ${name} | ${base} | ${head} | ${percent(row.change)}${interval} | ${reason} |`;
}

/** @param {Record<string, unknown>[]} rows */
function table(rows) {
  if (rows.length === 0) return '';
  const more = rows.length > mostRows ? `\n\nThe report has ${rows.length - mostRows} more.` : '';
  const lines = rows.slice(0, mostRows).map(tableRow).join('\n');
  return `| Result | Benchmark | Base | Head | Change (95% interval) | Reason |\n|---|---|--:|--:|--:|---|\n${lines}${more}`;
}

/**
 * In our own words, since the results are not trusted.
 * @param {import('./results.js').Outcome} outcome
 */
function nextStep({ verdict, detectable, repetitions }) {
  if (verdict === 'error') return 'Fix what the log shows, then comment `/run-ci` again.';
  if (verdict === 'fail') {
    return 'Fix these rows and comment `/run-ci` again. To accept a slowdown, raise its threshold on the base branch.';
  }
  if (verdict === 'pass') {
    return typeof detectable === 'number'
      ? `None. A slowdown of ${percent(detectable)} in any row would have been seen.`
      : 'None.';
  }
  return typeof repetitions === 'number' && repetitions > 0
    ? `Comment \`/run-ci\` again when the runner is quiet, or put \`--repetitions ${repetitions}\` in the workflow's \`flags\`.`
    : 'Deal with the reasons above, then comment `/run-ci` again.';
}

/**
 * @param {import('./results.js').Outcome} outcome
 * @param {{head: string, mergeBase: string, filter?: string, caps?: string}} job
 * @param {{link: string, isStale?: boolean}} where
 */
function renderComment(outcome, { head, mergeBase, filter, caps }, { link, isStale }) {
  const device = literal(outcome.device);
  const narrowed = [filter && `filter=${filter}`, caps && `caps=${caps}`]
    .filter(Boolean)
    .map(literal)
    .join(' ');
  const listed = outcome.rows.filter((row) => row.result !== 'pass');
  const deciding = listed
    .filter((row) => decidingResults[outcome.verdict].includes(String(row.result)))
    .slice(0, mostRows);
  const others = listed.filter((row) => !deciding.includes(row));
  return [
    `## gridfit: ${outcome.verdict}`,
    `**${outcome.summary}**`,
    isStale && '**The pull request has newer commits, which were not tested.**',
    table(deciding),
    outcome.details
      .slice(0, mostDetails)
      .map((detail) => `- ${literal(detail)}`)
      .join('\n'),
    `**Next step:** ${nextStep(outcome)}`,
    `Head ${head} against base ${mergeBase}${device && `, on ${device}`}${narrowed && `, with ${narrowed}`}.`,
    outcome.hasCpuTimes &&
      'These are CPU times from the cpu platform, and say nothing about a GPU.',
    others.length > 0 &&
      `<details><summary>Other rows that changed: ${others.length}</summary>\n\n${table(others)}\n\n</details>`,
    `[${outcome.verdict === 'error' ? 'The log' : 'The HTML report and results'}](${link})`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

module.exports = { literal, renderComment };
