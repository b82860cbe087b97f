// Follows a kernel's branches.
'use strict';

function successorsIn({ isa, code }) {
  const byAddress = new Map(code.map((instruction) => [instruction.at, instruction]));
  return new Map(
    code.map((instruction, index) => {
      const next = isa.neverFallsThrough.test(instruction.text) ? undefined : code[index + 1];
      return [instruction, [byAddress.get(instruction.target), next].filter(Boolean)];
    }),
  );
}

/** The shortest way from `start` to an instruction that `isEnd` accepts, or undefined. */
function shortestWay(kernel, start, isEnd) {
  const successors = successorsIn(kernel);
  const ways = new Map([[start, [start]]]);
  for (const [instruction, way] of ways) {
    if (isEnd(instruction)) return way;
    for (const next of successors.get(instruction))
      if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return undefined;
}

const shortestWayTo = (kernel, instruction) =>
  shortestWay(kernel, kernel.code[0], (each) => each === instruction);

/** The shortest way from the kernel's entry to an exit that passes `instruction`. */
function shortestWayThrough(kernel, instruction) {
  const there = shortestWayTo(kernel, instruction);
  const out = shortestWay(kernel, instruction, ({ text }) => kernel.isa.exit.test(text));
  return [...there, ...out.slice(1)];
}

/** Whether a wave can come to `instruction` from a barrier, and to no barrier from it. */
function followsLastBarrier(kernel, instruction) {
  const isBarrier = ({ text }) => kernel.isa.barrier.test(text);
  const leadsHere = (barrier) => shortestWay(kernel, barrier, (each) => each === instruction);
  return (
    kernel.code.filter(isBarrier).some(leadsHere) && !shortestWay(kernel, instruction, isBarrier)
  );
}

/** The instructions of each loop that has no other inside it. */
function innermostLoops({ code }) {
  const backward = code.filter(({ at, target }) => target < at);
  const encloses = (outer, inner) => inner.target > outer.target && inner.at < outer.at;
  return backward
    .filter((branch) => !backward.some((other) => encloses(branch, other)))
    .map((branch) => code.filter(({ at }) => at >= branch.target && at <= branch.at));
}

module.exports = { shortestWayTo, shortestWayThrough, followsLastBarrier, innermostLoops };
