// Symbolic memory: copy-on-write regions, with if-then-else chains for accesses at symbolic offsets.
import { FALSE, TRUE } from '../../logic/terms/build.js';
import { CELL_STATES } from '../check/semantics.js';
import {
  ComplexityLimitError,
  createConstantInteger,
  type ExpressionBuilder,
  isConstantInteger,
  type SymbolicBoolean,
  type SymbolicInteger,
} from './expression-builder.js';

/** Maximum nesting of `fallback` functions, through which a load recurses. */
const MAX_LAYERS = 400;

export interface MemoryCell {
  readonly value: SymbolicInteger;
  readonly mark: SymbolicInteger;
}

/** The cells of one variable in one activation. */
export interface MemoryRegion {
  readonly size: number;
  /** True if aliases can modify the region at any time. Stores to it are discarded. */
  readonly volatile?: boolean;
}

export interface MemoryLocation {
  readonly region: MemoryRegion;
  readonly offset: SymbolicInteger;
}

type Lookup = (offset: SymbolicInteger) => MemoryCell;

/**
 * `cells` holds the stores at constant offsets, and `fallback` computes all other cells. Memory use is independent of
 * the array size.
 */
interface RegionContents {
  readonly cells: Map<number, MemoryCell>;
  readonly fallback: Lookup;
  readonly layerCount: number;
  /** The only memory that may mutate `cells` in place (copy-on-write), if any. */
  owner: SymbolicMemory | undefined;
}

const INITIALIZED_MARK = createConstantInteger(CELL_STATES.set);

export function createInitializedCell(value: SymbolicInteger): MemoryCell {
  return { value, mark: INITIALIZED_MARK };
}

/**
 * The contents of all variables. Input-dependent indexes and aliases become if-then-else terms in the loaded values.
 */
export class SymbolicMemory {
  constructor(
    private readonly builder: ExpressionBuilder,
    private readonly regions: Map<MemoryRegion, RegionContents> = new Map(),
  ) {}

  forkMemory(): SymbolicMemory {
    this.builder.chargeSteps(this.regions.size >> 3);
    for (const contents of this.regions.values()) contents.owner = undefined;
    return new SymbolicMemory(this.builder, new Map(this.regions));
  }

  /**
   * Replaces the contents of `region` with `lookup`, which is evaluated lazily, and memoized unless the region is
   * volatile.
   */
  fillRegion(region: MemoryRegion, lookup: Lookup, ...underlying: RegionContents[]): void {
    const layerCount = 1 + Math.max(0, ...underlying.map((contents) => contents.layerCount));
    if (layerCount > MAX_LAYERS) throw new ComplexityLimitError();
    for (const contents of underlying) contents.owner = undefined;
    const cache = new Map<unknown, Map<string, MemoryCell>>();
    const fallback: Lookup = (offset) => {
      const [term, range] = [isConstantInteger(offset) || this.builder.toTerm(offset), `${offset.low} ${offset.high}`];
      return cache.getOrInsertComputed(term, () => new Map()).getOrInsertComputed(range, () => lookup(offset));
    };
    this.regions.set(region, {
      cells: new Map(),
      fallback: region.volatile ? lookup : fallback,
      layerCount,
      owner: this,
    });
  }

  freeRegion(region: MemoryRegion): void {
    this.regions.delete(region);
  }

  private selectCell(condition: SymbolicBoolean, a: () => MemoryCell, b: () => MemoryCell): MemoryCell {
    if (condition.term === TRUE) return a();
    if (condition.term === FALSE) return b();
    const [left, right] = [a(), b()];
    if (left === right) return left;
    const mark = this.builder.ite(condition, left.mark, right.mark);
    // Loading an uninitialized local is a fault, so its value is irrelevant.
    if (left.mark.low === CELL_STATES.unsetLocal) return { value: right.value, mark };
    if (right.mark.low === CELL_STATES.unsetLocal) return { value: left.value, mark };
    return { value: this.builder.ite(condition, left.value, right.value), mark };
  }

  private readCell({ cells, fallback }: RegionContents, offset: SymbolicInteger): MemoryCell {
    this.builder.chargeSteps();
    if (offset.low === offset.high) return cells.get(offset.low) ?? fallback(offset);
    this.builder.chargeSteps(cells.size);
    const storedCells = [...cells]
      .filter(([cellOffset]) => offset.low <= cellOffset && cellOffset <= offset.high)
      .sort(([a], [b]) => a - b);
    const searchCells = (from: number, to: number, otherwise: () => MemoryCell): MemoryCell => {
      // Binary search on the offset keeps the if-then-else chain within the term depth limit.
      if (to - from > 16) {
        const middle = (from + to) >> 1;
        const lower = this.builder.compareIntegers('<', offset, createConstantInteger(storedCells[middle]![0]));
        return this.selectCell(
          lower,
          () => searchCells(from, middle, otherwise),
          () => searchCells(middle, to, otherwise),
        );
      }
      if (from === to) return otherwise();
      const [cellOffset, cell] = storedCells[from]!;
      if (from === to - 1 && storedCells.length > offset.high - offset.low) return cell;
      return this.selectCell(
        this.builder.compareIntegers('=', offset, createConstantInteger(cellOffset)),
        () => cell,
        () => searchCells(from + 1, to, otherwise),
      );
    };
    return searchCells(0, storedCells.length, () => fallback(offset));
  }

  loadCell({ region, offset }: MemoryLocation): MemoryCell {
    return this.readCell(this.regions.get(region)!, offset);
  }

  storeCell({ region, offset }: MemoryLocation, cell: MemoryCell): void {
    if (region.volatile) return;
    let contents = this.regions.get(region)!;
    if (offset.low !== offset.high) {
      const isStoredOffset = (cellOffset: SymbolicInteger): SymbolicBoolean =>
        this.builder.compareIntegers('=', cellOffset, offset);
      return this.fillRegion(
        region,
        (cellOffset) =>
          this.selectCell(
            isStoredOffset(cellOffset),
            () => cell,
            () => this.readCell(contents, cellOffset),
          ),
        contents,
      );
    }
    if (contents.owner !== this) {
      this.builder.chargeSteps(contents.cells.size >> 3);
      contents = { ...contents, cells: new Map(contents.cells), owner: this };
      this.regions.set(region, contents);
    }
    contents.cells.set(offset.low, cell);
  }

  /**
   * Snapshots `size` cells at `from`, and returns a function that stores them at `to`. Both offsets must be constant.
   */
  prepareCopy(from: MemoryLocation, size: number): (to: MemoryLocation) => void {
    const { builder } = this;
    const source = this.regions.get(from.region)!;
    source.owner = undefined;
    return ({ region, offset }) => {
      if (region.volatile) return;
      if (size === region.size && size === from.region.size && !from.region.volatile)
        return void this.regions.set(region, source);
      const old = this.regions.get(region)!;
      const range = { low: offset.low, high: offset.low + size - 1 };
      const readSourceCell = (cellOffset: SymbolicInteger): MemoryCell =>
        this.readCell(
          source,
          builder.applyArithmetic('+', cellOffset, createConstantInteger(from.offset.low - offset.low)),
        );
      this.fillRegion(
        region,
        (cellOffset) =>
          this.selectCell(
            builder.isInInterval(cellOffset, range),
            () => readSourceCell(cellOffset),
            () => this.readCell(old, cellOffset),
          ),
        old,
        source,
      );
    };
  }

  /** Updates this memory to keep its contents if `condition` holds, and to have those of `other` otherwise. */
  mergeMemory(condition: SymbolicBoolean, other: SymbolicMemory): void {
    for (const [region, ownContents] of this.regions) {
      const otherContents = other.regions.get(region)!;
      if (ownContents === otherContents) continue;
      const readMergedCell: Lookup = (cellOffset) =>
        this.selectCell(
          condition,
          () => this.readCell(ownContents, cellOffset),
          () => this.readCell(otherContents, cellOffset),
        );
      if (ownContents.fallback !== otherContents.fallback && region.size > 1)
        this.fillRegion(region, readMergedCell, ownContents, otherContents);
      else {
        const offsets = region.size === 1 ? [0] : new Set([...ownContents.cells.keys(), ...otherContents.cells.keys()]);
        const cells = new Map(
          Array.from(offsets, (cellOffset) => [cellOffset, readMergedCell(createConstantInteger(cellOffset))]),
        );
        this.regions.set(region, { ...ownContents, cells, owner: this });
      }
    }
  }
}
