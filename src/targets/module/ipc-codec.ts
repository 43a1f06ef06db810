import { STRING_COMPARISON_KINDS, type StringComparison, type Trace } from '../../flow/graph.js';
import { fromBigInt, isNum, createRatio } from '../../logic/values/number.js';
import { internFieldNames, isSeq, MapValue, RecordValue, SetValue, type Value } from '../../logic/values/value.js';
import { toLimitUsage } from '../supervision/timeouts.js';
import type { Execution, FailureOutcome, Outcome } from '../target.js';

/**
 * Values and executions serialized to one `Float64Array` and a string table, which IPC transfers as a single copy.
 * Structured cloning of the objects would cost more than executing a case.
 */
export interface Packet {
  readonly numbers: Float64Array;
  readonly strings: readonly string[];
}

// An integer is encoded as itself, so non-integers are available as type tags.
const NIL = 0.5;
const TRUE = 1.5;
const FALSE = 2.5;
const STRING = 3.5;
const BIGINT = 4.5;
const RATIO = 5.5;
const SEQ = 6.5;
const SET = 7.5;
const MAP = 8.5;
const RECORD = 9.5;
const RETURNED = -1;

export class PacketWriter {
  private numbers = new Float64Array(256);
  private length = 0;
  private readonly strings: string[] = [];
  private readonly indexes = new Map<string | readonly string[], number>();

  private writeNumber(number: number): void {
    if (this.length === this.numbers.length) {
      const larger = new Float64Array(4 * this.length);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers[this.length++] = number;
  }

  private writeString(text: string | readonly string[]): void {
    let index = this.indexes.get(text);
    if (index === undefined) this.indexes.set(text, (index = this.strings.push(String(text)) - 1));
    this.writeNumber(index);
  }

  private writeValue(value: Value): void {
    if (typeof value === 'number') this.writeNumber(value);
    else if (typeof value === 'boolean') this.writeNumber(value ? TRUE : FALSE);
    else if (value === null) this.writeNumber(NIL);
    else if (typeof value === 'string' || typeof value === 'bigint') {
      this.writeNumber(typeof value === 'string' ? STRING : BIGINT);
      this.writeString(String(value));
    } else if (isSeq(value)) this.writeTaggedValues(SEQ, value);
    else if (isNum(value)) this.writeTaggedValues(RATIO, [fromBigInt(value.s * value.n), fromBigInt(value.d)]);
    else if (value instanceof SetValue) this.writeTaggedValues(SET, value.items);
    else if (value instanceof MapValue) {
      this.writeTaggedValues(MAP, value.keys);
      this.writeValues(value.values);
    } else {
      this.writeTaggedValues(RECORD, value.fields);
      this.writeString(value.names);
    }
  }

  private writeTaggedValues(tag: number, values: readonly Value[]): void {
    this.writeNumber(tag);
    this.writeValues(values);
  }

  private writeNumbers(numbers: readonly number[]): void {
    this.writeNumber(numbers.length);
    for (const number of numbers) this.writeNumber(number);
  }

  writeValues(values: readonly Value[]): void {
    this.writeNumber(values.length);
    for (const value of values) this.writeValue(value);
  }

  writeExecution(outcome: Outcome, trace: Trace, limitUsage: number): void {
    if (outcome.kind === 'returned') this.writeTaggedValues(RETURNED, outcome.results);
    else this.writeString(JSON.stringify(outcome));
    this.writeNumbers(trace.paths);
    this.writeNumbers(trace.branches);
    this.writeNumbers(trace.comparisons);
    this.writeNumber(trace.stringComparisons?.length ?? 0);
    for (const { site, kind, subject, pattern } of trace.stringComparisons ?? []) {
      this.writeNumber(site);
      this.writeNumber(STRING_COMPARISON_KINDS.indexOf(kind));
      this.writeString(subject);
      this.writeString(pattern);
    }
    this.writeNumber(limitUsage);
  }

  toPacket(): Packet {
    return { numbers: this.numbers.subarray(0, this.length), strings: this.strings };
  }
}

export class PacketReader {
  private offset = 0;
  private readonly numbers: Float64Array;
  private readonly strings: readonly string[];
  private readonly fieldNameCache: (readonly string[] | undefined)[] = [];

  constructor({ numbers, strings }: Packet) {
    this.numbers = numbers;
    this.strings = strings;
  }

  get isExhausted(): boolean {
    return this.offset === this.numbers.length;
  }

  /** Returns a 32-bit integer as a V8 small integer (Smi), for which downstream arrays and arithmetic are optimized. */
  private readNumber(): number {
    const number = this.numbers[this.offset++]!;
    return (number | 0) === number ? number | 0 : number;
  }

  private readValue(): Value {
    const tag = this.readNumber();
    if (Number.isInteger(tag)) return tag;
    switch (tag) {
      case NIL:
        return null;
      case TRUE:
      case FALSE:
        return tag === TRUE;
      case STRING:
        return this.strings[this.readNumber()]!;
      case BIGINT:
        return BigInt(this.strings[this.readNumber()]!);
      case RATIO:
        return createRatio(...(this.readValues() as [number, number]));
      case SEQ:
        return this.readValues();
      case SET:
        return new SetValue(this.readValues());
      case MAP:
        return new MapValue(this.readValues(), this.readValues());
      default: {
        const fields = this.readValues();
        const index = this.readNumber();
        this.fieldNameCache[index] ??= internFieldNames(
          this.strings[index]!.split(',', fields.length).map((name) => ({ name })),
        );
        return new RecordValue(this.fieldNameCache[index], fields);
      }
    }
  }

  private readNumbers(): number[] {
    const list: number[] = [];
    for (let remainingCount = this.readNumber(); remainingCount > 0; remainingCount--) list.push(this.readNumber());
    return list;
  }

  private readTrace(): Trace {
    const trace = { paths: this.readNumbers(), branches: this.readNumbers(), comparisons: this.readNumbers() };
    const length = this.readNumber();
    if (length === 0) return trace;
    const readComparison = (): StringComparison => ({
      site: this.readNumber(),
      kind: STRING_COMPARISON_KINDS[this.readNumber()]!,
      subject: this.strings[this.readNumber()]!,
      pattern: this.strings[this.readNumber()]!,
    });
    return { ...trace, stringComparisons: Array.from({ length }, readComparison) };
  }

  readValues(): Value[] {
    const values: Value[] = [];
    for (let remainingCount = this.readNumber(); remainingCount > 0; remainingCount--) values.push(this.readValue());
    return values;
  }

  readExecution(): Execution {
    const tag = this.readNumber();
    return {
      outcome:
        tag === RETURNED
          ? { kind: 'returned', results: this.readValues() }
          : (JSON.parse(this.strings[tag]!) as FailureOutcome),
      trace: this.readTrace(),
      limitUsage: toLimitUsage(this.readNumber()),
    };
  }
}
