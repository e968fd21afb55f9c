// Heights and curves. The columns, and the order within each, are given.
/* exported settle, curveThrough */

/**
 * @typedef {{ element: HTMLElement, top: number, height: number, left: number, right: number }} Block A box or a lane.
 * @typedef {{ block: Block, offset: number, trunk?: number }} Port Where on a block a wire ends.
 */

const blockGap = 8;

/** A wire that climbs further than two bends has an upright trunk between them. */
const bend = 36;

/** @param {Port} port */
const levelOf = ({ block, offset }) => block.top + offset;

/**
 * Gives each block a top, as level with its neighbours as the order allows.
 * @param {Block[][]} stacks
 * @param {Port[][]} paths each from left to right, with a port in every column that it passes
 */
function settle(stacks, paths) {
  /** @typedef {Map<Block, { own: Port, other: Port }[]>} Ties */
  /** @type {[Ties, Ties]} */
  const [toLeft, toRight] = [new Map(), new Map()];
  for (const path of paths) {
    path.reduce((left, right) => {
      toLeft.set(right.block, [...(toLeft.get(right.block) ?? []), { own: right, other: left }]);
      toRight.set(left.block, [...(toRight.get(left.block) ?? []), { own: left, other: right }]);
      return right;
    });
  }
  /** @type {(stack: Block[], ties: Ties) => void} */
  const align = (stack, ties) =>
    pack(stack, (block) => {
      const wishes = ties.get(block)?.map(({ own, other }) => levelOf(other) - own.offset) ?? [block.top];
      return wishes.reduce((a, b) => a + b) / wishes.length;
    });
  stacks.forEach((stack) => align(stack, toLeft));
  // A tall column would pull the others apart, and out of sight.
  if (stacks.every((stack) => stack.reduce((sum, { height }) => sum + height + blockGap, 0) < innerHeight)) {
    stacks.toReversed().forEach((stack) => align(stack, toRight));
    stacks.forEach((stack) => align(stack, toLeft));
    stacks.toReversed().forEach((stack) => align(stack, toRight));
  }

  const highest = Math.min(...stacks.flatMap((stack) => stack[0]?.top ?? []));
  stacks.flat().forEach((block) => (block.top = Math.round(block.top - highest)));
  partTrunks(paths);
}

/**
 * Shifts the trunks in one gap between columns apart. The wires from one port share theirs.
 * @param {Port[][]} paths
 */
function partTrunks(paths) {
  const shifts = [0, 6, -6, 12, -12, 3, -3, 9, -9];
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const path of paths) {
    path.reduce((from, to) => {
      if (from.trunk === undefined && Math.abs(levelOf(to) - levelOf(from)) > 2 * bend) {
        const count = counts.get(from.block.left) ?? 0;
        from.trunk = shifts[count % shifts.length];
        counts.set(from.block.left, count + 1);
      }
      return to;
    });
  }
}

/**
 * Puts each block at the top that it wishes. Those that would overlap move as one, to the mean of their wishes.
 * @param {Block[]} stack
 * @param {(block: Block) => number} wishOf
 */
function pack(stack, wishOf) {
  /** @type {{ blocks: Block[], top: number, height: number }[]} */
  const runs = [];
  for (const block of stack) {
    let run = { blocks: [block], top: wishOf(block), height: block.height + blockGap };
    for (let above = runs.at(-1); above && above.top + above.height > run.top; above = runs.at(-1)) {
      const blocks = [...above.blocks, ...run.blocks];
      const top = (above.top * above.blocks.length + (run.top - above.height) * run.blocks.length) / blocks.length;
      run = { blocks, top, height: above.height + run.height };
      runs.pop();
    }
    runs.push(run);
  }
  for (let { blocks, top } of runs) {
    for (const block of blocks) {
      block.top = top;
      top += block.height + blockGap;
    }
  }
}

/**
 * Returns the SVG paths of a wire, and of the tip of its arrow.
 * @param {Port[]} path
 * @param {boolean} pointsLeft
 */
function curveThrough(path, pointsLeft) {
  let [line, tip] = ["", ""];
  path.reduce((from, to) => {
    const [x0, y0, x1, y1] = [from.block.right, levelOf(from), to.block.left, levelOf(to)];
    const x = (x0 + x1) / 2 + (from.trunk ?? 0);
    const rise = Math.min(Math.max((y1 - y0) / 2, -bend), bend);
    if (!pointsLeft) {
      tip = `M${x1} ${y1}l-7 -4v8z`;
    } else if (!line) {
      tip = `M${x0} ${y0}l7 -4v8z`;
    }
    line += `${line ? "L" : "M"}${x0} ${y0}h7`;
    line += Math.abs(rise) < bend ? `C${x} ${y0} ${x} ${y1} ${x1 - 7} ${y1}h7` : `Q${x} ${y0} ${x} ${y0 + rise}V${y1 - rise}Q${x} ${y1} ${x1 - 7} ${y1}h7`;
    return to;
  });
  return { line, tip };
}
