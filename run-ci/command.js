// Finds a /run-ci command in a comment.
'use strict';

/**
 * @typedef {object} Command
 * @property {'run' | 'help' | 'cancel' | 'mistake'} verb
 * @property {string} [mistake] The word that was not understood.
 * @property {string} [filter]
 * @property {string} [caps]
 * @property {string} [commit]
 */

/**
 * The lines that a reader sees as the author's own words: not quoted, in code or hidden.
 * @param {string} body
 */
function ownLines(body) {
  const lines = [];
  /** @type {RegExp | undefined} */
  let closing;
  for (const line of body.split(/\r\n?|\n/)) {
    const fence = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const prose = line.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
    const tag = /<(pre|code|blockquote)\b/i.exec(prose)?.[1];
    if (closing) {
      if (closing.test(line)) closing = undefined;
    } else if (fence) {
      closing = new RegExp(`^\\s*${fence}+\\s*$`);
    } else if (/^ {0,3}>/.test(line)) {
      closing = /^\s*$/; // A quotation runs on to the next blank line.
    } else if (tag || prose.includes('<!--')) {
      const end = tag ? new RegExp(`</${tag}>`, 'i') : /-->/;
      if (!end.test(line)) closing = end;
    } else {
      lines.push(line);
    }
  }
  return lines;
}

const cap = '(?:[1-9]\\d{0,4}|none|default|exact|learned)';
const options = {
  filter: /^filter=(?:"([^"]{1,200})"|'([^']{1,200})'|([^"']{1,200}))$/i,
  caps: new RegExp(`^caps=(${cap}(?:,${cap}){0,15})$`, 'i'),
  commit: /^(?:commit=)?([0-9a-f]{7,40})$/i,
};

/**
 * @param {string} body
 * @returns {Command | undefined}
 */
function parseCommand(body) {
  const line = ownLines(body).find((each) => /^ {0,3}\/run-ci(\s|$)/i.test(each));
  if (line === undefined) return undefined;
  const [, ...words] =
    line.replace(/(?<=caps=[\w, ]{0,200},) +/gi, '').match(/\w+="[^"]*"|\w+='[^']*'|\S+/g) ?? [];
  const verb = words.join(' ').toLowerCase();
  if (verb === 'help' || verb === 'cancel') return { verb };

  /** @type {Record<string, string>} */
  const given = {};
  for (const word of words) {
    const [name, pattern] = Object.entries(options).find(([, each]) => each.test(word)) ?? [];
    if (!name || name in given || /\p{Cc}/u.test(word)) return { verb: 'mistake', mistake: word };
    const value = pattern?.exec(word)?.slice(1).join('') ?? '';
    given[name] = name === 'filter' ? value : value.toLowerCase();
  }
  return { verb: 'run', ...given };
}

module.exports = { parseCommand };
