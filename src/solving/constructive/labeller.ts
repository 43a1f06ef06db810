// Randomized labelling: makes the pending choices and gives each scalar hole a value that propagation accepts.
import { chargeSteps } from '../../logic/limits.js';
import { isNum, toDouble } from '../../logic/values/number.js';
import type { InputNode } from '../input-model/input-node.js';
import type { ValueGenerator } from '../input-model/value-generator.js';
import type { Random } from '../random.js';
import type { Layout } from './layout.js';
import { Blocked, resolveValue, toGroundValue, type Hole, type PartialValue } from './partial-value.js';
import { ScalarHole } from './shape-builder.js';
import type { ChoicePoint, ValueConstraints } from './value-constraints.js';

/** Number of random values tried for a hole. A numeric hole then tries `MAX_PROBES` consecutive values. */
const RANDOM_ATTEMPTS = 12;
const MAX_PROBES = 400;
const MIN_WINDOW_WIDTH = 3;
/** A variable with at least this many inequalities bounds the elements, so it is labelled before them. */
const MIN_PARAMETER_DEGREE = 4;
const COPY_PROBABILITY = 0.8;
const LABEL_STEPS = 8;

export class Labeller {
  private readonly random: Random;
  private choiceIndex: number = 0;
  private previousHole: ScalarHole | undefined;

  constructor(
    private readonly constraints: ValueConstraints,
    private readonly scalars: readonly ScalarHole[],
    private readonly layout: Layout,
    private readonly elementCount: number,
    private readonly generator: ValueGenerator,
  ) {
    this.random = generator.random;
  }

  /** Returns false if some hole has no value that is consistent with the earlier choices. */
  labelHoles(): boolean {
    const getOrder = (hole: ScalarHole): number => hole.element?.order ?? (this.isParameter(hole) ? -1 : 1);
    const holes = this.scalars.toSorted((a, b) => getOrder(a) - getOrder(b));
    return (
      holes.every((hole) => (this.isParameter(hole) ? this.labelHole(hole) : true)) &&
      holes.every((hole) => this.makePendingChoices() && this.labelHole(hole)) &&
      this.makePendingChoices()
    );
  }

  private isParameter({ element, watchers, inequalities, node }: ScalarHole): boolean {
    return (
      !element &&
      node.kind === 'int' &&
      (inequalities.length >= MIN_PARAMETER_DEGREE || (watchers.length > 0 && node.low >= 0))
    );
  }

  private makePendingChoices(): boolean {
    const { choicePoints } = this.constraints;
    while (this.choiceIndex < choicePoints.length)
      if (!this.makeChoice(choicePoints[this.choiceIndex++]!)) return false;
    return true;
  }

  private makeChoice({ optionCount, tryOption, membership }: ChoicePoint): boolean {
    const item = membership && resolveValue(membership.item);
    const position = item instanceof ScalarHole ? this.drawPosition(item, optionCount) : undefined;
    const firstIndex = position ?? this.random.nextInt(0, optionCount - 1);
    const isOpen = item !== undefined && toGroundValue(item) instanceof Blocked;
    for (let offset = 0; offset < optionCount; offset++) {
      const index = (firstIndex + offset) % optionCount;
      chargeSteps(LABEL_STEPS);
      if (isOpen && !this.labelValue(membership!.candidates[index]!)) return false;
      if (this.constraints.store.tryChange(() => tryOption(index))) return true;
    }
    return false;
  }

  private labelValue(value: PartialValue): boolean {
    for (let outcome = toGroundValue(value); outcome instanceof Blocked; outcome = toGroundValue(value))
      if (!(outcome.hole instanceof ScalarHole && this.labelHole(outcome.hole))) return false;
    return true;
  }

  private labelHole(hole: ScalarHole): boolean {
    const isLabelled =
      hole.value !== undefined || (hole.node.isNumeric ? this.labelNumber(hole) : this.labelOtherScalar(hole));
    this.previousHole = hole;
    return isLabelled;
  }

  private labelOtherScalar(hole: ScalarHole): boolean {
    const { store } = this.constraints;
    const choices = hole.node.choices && this.random.toShuffled(hole.node.choices);
    for (let attempt = 0; attempt < (choices?.length ?? RANDOM_ATTEMPTS); attempt++) {
      chargeSteps(LABEL_STEPS);
      const value = choices
        ? choices[attempt]!
        : ((attempt === 0 ? this.copyComparedValue(hole) : undefined) ?? this.generator.drawValue(hole.node, 1));
      if (store.tryChange(() => store.bindHole(hole, value))) return true;
    }
    return false;
  }

  private labelNumber(hole: ScalarHole): boolean {
    const { store } = this.constraints;
    const { low, high, unit } = hole;
    const tryNumber = (value: number): boolean => {
      chargeSteps(LABEL_STEPS);
      return store.tryChange(() => store.narrowHole(hole, value, value));
    };
    const preferred = this.getPreferredNumber(hole);
    if (preferred !== undefined && tryNumber(preferred)) return true;
    const valueCount = (high - low) / unit + 1;
    for (let attempt = 0; attempt < Math.min(RANDOM_ATTEMPTS, valueCount); attempt++)
      if (tryNumber(this.drawNumber(hole, attempt))) return true;
    const firstIndex = (this.drawNumber(hole, 0) - low) / unit;
    for (let probe = 0; probe < Math.min(MAX_PROBES, valueCount); probe++)
      if (tryNumber(low + ((firstIndex + probe) % valueCount) * unit)) return true;
    return false;
  }

  private getPreferredNumber(hole: ScalarHole): number | undefined {
    const { node, element } = hole;
    const { random, layout } = this;
    const origin = Number.isFinite(node.low) ? node.low : 0;
    if (!element && this.isParameter(hole) && (layout.links || hole.watchers.length > 0))
      return Math.min(hole.high, Math.max(hole.low, layout.size));
    if (node.choices) return toDouble(random.pickElement(node.choices) as number);
    const copied = this.copyComparedValue(hole);
    if (isNum(copied)) return toDouble(copied) + random.pickElement([0, 0, 0, 1, -1]);
    const position =
      node.comparedNodes.length > 0 || (node.constantPool.length === 0 && hole.ordinal < 2)
        ? this.drawPosition(hole, Math.min(layout.size, hole.high - origin + 1))
        : undefined;
    if (position !== undefined) return origin + position;
    const drawn = layout.usesNodeDistribution || !element ? this.generator.drawValue(node, 1) : undefined;
    return isNum(drawn) ? toDouble(drawn) : undefined;
  }

  /** For a hole outside the collections, usually returns the value of a hole that the specification compares it with. */
  private copyComparedValue({ node, element }: ScalarHole): PartialValue | undefined {
    if (element || !this.random.nextBoolean(COPY_PROBABILITY)) return undefined;
    const sourceNodes: readonly InputNode[] = node.comparedNodes.length > 0 ? node.comparedNodes : node.sameTypeNodes;
    const sources = this.scalars.filter(
      (other) => other.value !== undefined && other.element && sourceNodes.includes(other.node),
    );
    return this.random.pickElement([
      sources[0],
      sources.at(-1),
      this.random.pickElement(sources),
      this.random.pickElement(sources),
    ])?.value;
  }

  /** Returns the position below `count` that the link pattern assigns to `hole`, if there is a pattern. */
  private drawPosition({ element, ordinal, node }: ScalarHole, count: number): number | undefined {
    const { links } = this.layout;
    if (!links || count < 1 || element?.index === -1) return undefined;
    const permute = (position: number): number => (links.permutation[position % count] ?? position) % count;
    if (!element) return permute(this.random.pickElement([0, count - 1, this.random.nextInt(0, count - 1)]));
    if (node.parent?.kind === 'seq' && ordinal === 0) return permute(element.index + 1);
    const start =
      node.parent?.kind === 'record' && element.collectionSize > this.layout.size
        ? Math.floor(element.index / links.fanOut)
        : element.index;
    return permute(start + ordinal + (ordinal > 0 ? this.random.nextInt(0, links.reach) : 0));
  }

  /** Returns a value within the bounds of `hole`, from a window that doubles with every second `attempt`. */
  private drawNumber(hole: ScalarHole, attempt: number): number {
    const { random, layout, previousHole } = this;
    const { low, high, unit, node } = hole;
    const drawOffset = (): number => unit * random.nextLogUniform(Math.ceil(layout.spread / unit) + 1);
    const clampValue = (value: number): number => Math.max(low, Math.min(high, value));
    const isNeighbour =
      hole.element && previousHole?.element === hole.element && node.comparedNodes.includes(previousHole.node);
    if (isNeighbour && (layout.isClustered ? attempt < RANDOM_ATTEMPTS / 2 : attempt % 2 === 1))
      return clampValue(
        Math.round(previousHole.low / unit) * unit + (previousHole.low > high - unit ? -1 : 1) * drawOffset(),
      );
    const width =
      Math.max(MIN_WINDOW_WIDTH, Math.ceil(layout.spread * Math.max(this.elementCount, this.scalars.length))) *
      2 ** (attempt >> 1);
    const start = Math.max(node.low, Math.min(node.high - width, -Math.ceil(width * layout.negativeFraction)));
    const from = Math.max(low, start);
    const to = Math.min(high, start + width, Math.max(from, low + getFairShare(hole)));
    if (from > to) return clampValue(low > start ? low + drawOffset() : high - drawOffset());
    return clampValue(unit * random.nextInt(Math.ceil(from / unit), Math.floor(to / unit)));
  }
}

/** Returns twice the width of the range of `hole` divided by the number of unbound holes that it shares a sum with. */
function getFairShare({ inequalities, low, high }: Hole): number {
  const holes = inequalities.find(({ sum }) => sum.holes.length > 2)?.sum.holes ?? [];
  return Math.ceil((2 * (high - low)) / Math.max(1, holes.filter(({ value }) => value === undefined).length));
}
