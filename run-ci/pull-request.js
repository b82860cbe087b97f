// What the gate does on a pull request, through Octokit. Every step may safely be tried again.
'use strict';

/**
 * What actions/github-script gives a script.
 * @typedef {object} Toolkit
 * @property {ReturnType<typeof import('@actions/github').getOctokit>} github
 * @property {typeof import('@actions/github').context} context
 * @property {typeof import('@actions/core')} core
 * @property {(seconds: number) => Promise<unknown>} [sleep]
 */

const ownLogin = 'github-actions[bot]';
const mostTries = 5;
const longestWaitSeconds = 180;

/**
 * As GitHub's guide to rate limits asks. Undefined if trying again cannot help.
 * @param {any} error
 * @param {number} tries
 */
function secondsToWait(error, tries) {
  const headers = error.response?.headers ?? {};
  if (error.status >= 500) return 2 ** tries;
  if (error.status !== 403 && error.status !== 429) return undefined;
  if (headers['retry-after']) return Number(headers['retry-after']);
  if (headers['x-ratelimit-remaining'] === '0')
    return Math.max(1, headers['x-ratelimit-reset'] - Date.now() / 1000);
  return error.status === 429 || /rate limit/i.test(error.message) ? 30 * 2 ** tries : undefined;
}

/** @typedef {{head: string, filter?: string, caps?: string}} Job */

/**
 * A run of part of the benchmarks has a status of its own, so that it cannot overrule a whole one.
 * @param {Job} job
 */
const statusContext = ({ filter, caps }) =>
  filter || caps ? 'gridfit/perf-subset' : 'gridfit/perf';

class PullRequest {
  /** @param {Toolkit} toolkit */
  constructor({
    github,
    context,
    sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds)),
  }) {
    this.github = github;
    this.sleep = sleep;
    this.repo = context.repo;
    this.number = context.issue.number;
    this.run = context.runId;
    this.commentId = Number(context.payload.comment?.id);
    this.runUrl = `${context.serverUrl}/${this.repo.owner}/${this.repo.repo}/actions/runs/${this.run}`;
  }

  /**
   * @template T
   * @param {(rest: Toolkit['github']['rest']) => Promise<{data: T}>} step
   * @returns {Promise<T>}
   */
  async call(step) {
    for (let tries = 1; ; ++tries) {
      try {
        return (await step(this.github.rest)).data;
      } catch (error) {
        const seconds = secondsToWait(error, tries);
        if (seconds === undefined || tries === mostTries) throw error;
        await this.sleep(Math.min(seconds, longestWaitSeconds));
      }
    }
  }

  details() {
    return this.call((rest) => rest.pulls.get({ ...this.repo, pull_number: this.number }));
  }

  /**
   * A reaction is a courtesy, so failing to leave one stops nothing.
   * @param {'eyes' | '+1'} content
   */
  async react(content) {
    await this.github.rest.reactions
      .createForIssueComment({ ...this.repo, comment_id: this.commentId, content })
      .catch(() => {});
  }

  /**
   * Anyone can type a marker, so the author counts too.
   * @param {string} start
   */
  async findOwnComment(start) {
    const all = await this.github.paginate(this.github.rest.issues.listComments, {
      ...this.repo,
      issue_number: this.number,
      per_page: 100,
    });
    return all.find(({ user, body }) => user?.login === ownLogin && body?.startsWith(start));
  }

  /**
   * Looks first on every try, since a request that seemed to fail may have posted.
   * @param {string} start
   * @param {string} body
   */
  async post(start, body) {
    await this.call(async (rest) => {
      const old = await this.findOwnComment(start);
      return old
        ? rest.issues.updateComment({ ...this.repo, comment_id: old.id, body })
        : rest.issues.createComment({ ...this.repo, issue_number: this.number, body });
    });
  }

  /** @param {string} text */
  reply(text) {
    const marker = `<!-- gridfit-reply ${this.commentId} -->`;
    return this.post(marker, `${marker}\n${text}`);
  }

  /**
   * Updates the one comment, whose marker records the run that it is about.
   * @param {Job} job
   * @param {string} text
   */
  show(job, text) {
    const marker = `<!-- gridfit-run ${this.run} ${job.head} ${statusContext(job)} -->`;
    return this.post('<!-- gridfit-run ', `${marker}\n${text}`);
  }

  async shownRun() {
    const comment = await this.call(async () => ({
      data: await this.findOwnComment('<!-- gridfit-run '),
    }));
    const [, run, head, context] =
      /^<!-- gridfit-run (\d+) (\w+) (\S+) -->/.exec(comment?.body ?? '') ?? [];
    return run ? { run: Number(run), head, context } : undefined;
  }

  /**
   * @param {Job} job
   * @param {'pending' | 'success' | 'failure' | 'error'} state
   * @param {string} text
   */
  async setStatus(job, state, text) {
    // GitHub refuses more than 140 characters, and any of four bytes.
    const description = text.replace(/[^ -~]/g, '?').slice(0, 140);
    await this.call((rest) =>
      rest.repos.createCommitStatus({
        ...this.repo,
        sha: job.head,
        state,
        description,
        context: statusContext(job),
        target_url: this.runUrl,
      }),
    );
  }
}

module.exports = { PullRequest, statusContext };
