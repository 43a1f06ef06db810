// Type-specialized JSON serializers. They produce the same text as `JSON.stringify(toJson(value, type))`, several times
// faster, which matters for large suites.
import { isString, type Field, type Type } from '../logic/terms/type.js';
import { toJson } from '../logic/values/json.js';
import { isSeq, type MapValue, type RecordValue, type SetValue, type Value } from '../logic/values/value.js';

type ValueWriter<T = Value> = (out: Utf8Buffer, value: T) => void;

const MAX_DEPTH = 5;
const [OPEN, CLOSE, COMMA, MINUS, ZERO] = Buffer.from('[],-0') as unknown as [number, number, number, number, number];
const [SPACE, TILDE, QUOTE, BACKSLASH] = Buffer.from(' ~"\\') as unknown as [number, number, number, number];

/** UTF-8 text packed into little-endian 32-bit words, so that it is copied four bytes at a time. */
export interface PackedText {
  readonly words: Int32Array;
  readonly byteCount: number;
}

export function packText(text: string): PackedText {
  const bytes = Buffer.from(`${text}   `);
  const words = Int32Array.from({ length: bytes.length >> 2 }, (_, i) => bytes.readInt32LE(4 * i));
  return { words, byteCount: bytes.length - 3 };
}

/** A growable buffer of UTF-8 text. */
export class Utf8Buffer {
  size: number = 0;
  private buffer: Buffer = Buffer.allocUnsafe(2 ** 16);
  private view: DataView = new DataView(this.buffer.buffer, this.buffer.byteOffset, this.buffer.length);
  private capacity: number = this.buffer.length;

  private ensureCapacity(byteCount: number): void {
    if (this.size + byteCount > this.capacity) this.growTo(2 * (this.size + byteCount));
  }

  private growTo(capacity: number): void {
    this.capacity = capacity;
    this.buffer = Buffer.concat([this.buffer], capacity);
    this.view = new DataView(this.buffer.buffer, this.buffer.byteOffset, capacity);
  }

  writeByte(code: number): void {
    this.ensureCapacity(1);
    this.buffer[this.size++] = code;
  }

  writePacked({ words, byteCount }: PackedText): void {
    this.ensureCapacity(byteCount + 3);
    const { view, size } = this;
    for (let i = 0; i < words.length; i++) view.setInt32(size + 4 * i, words[i]!, true);
    this.size = size + byteCount;
  }

  writeText(text: string): void {
    this.ensureCapacity(3 * text.length);
    this.size += this.buffer.write(text, this.size);
  }

  /** Writes `value` in decimal. Its magnitude must be below 2^31. */
  writeInteger(value: number): void {
    if (value < 0) this.writeByte(MINUS);
    this.ensureCapacity(10);
    const { buffer } = this;
    let rest = Math.abs(value) | 0;
    let offset = this.size;
    for (let power = 10; power <= rest; power *= 10) offset++;
    this.size = offset + 1;
    do buffer[offset--] = ZERO + (rest % 10);
    while ((rest = (rest / 10) | 0) > 0);
  }

  /** Returns the buffered text and empties the buffer. */
  drainText(): string {
    const text = this.buffer.toString('utf8', 0, this.size);
    this.size = 0;
    return text;
  }
}

function createListWriter(writeItem: ValueWriter): ValueWriter<readonly Value[]> {
  return (out, items) => {
    out.writeByte(OPEN);
    for (let i = 0; i < items.length; i++) {
      if (i > 0) out.writeByte(COMMA);
      writeItem(out, items[i]!);
    }
    out.writeByte(CLOSE);
  };
}

function createMapWriter(writeKey: ValueWriter, writeValue: ValueWriter): ValueWriter<MapValue> {
  return (out, { keys, values }) => {
    out.writeByte(OPEN);
    for (let i = 0; i < keys.length; i++) {
      if (i > 0) out.writeByte(COMMA);
      out.writeByte(OPEN);
      writeKey(out, keys[i]!);
      out.writeByte(COMMA);
      writeValue(out, values[i]!);
      out.writeByte(CLOSE);
    }
    out.writeByte(CLOSE);
  };
}

/** Returns true if `value` is a string of ASCII characters that JSON does not escape. */
function isPlainText(value: Value): value is readonly string[] {
  if (!isSeq(value)) return false;
  for (let i = 0; i < value.length; i++) {
    const code = (value[i] as string).charCodeAt(0);
    if (code < SPACE || code > TILDE || code === QUOTE || code === BACKSLASH) return false;
  }
  return true;
}

function writePlainText(out: Utf8Buffer, characters: readonly string[]): void {
  out.writeByte(QUOTE);
  for (let i = 0; i < characters.length; i++) out.writeByte(characters[i]!.charCodeAt(0));
  out.writeByte(QUOTE);
}

function createValueWriter(type: Type, depth: number): ValueWriter {
  const serializeValue = (value: Value): string => JSON.stringify(toJson(value, type));
  const writeGeneric: ValueWriter = (out, value) => out.writeText(serializeValue(value));
  if (depth > MAX_DEPTH) return writeGeneric;
  if (isString(type))
    return (out, value) => (isPlainText(value) ? writePlainText(out, value) : writeGeneric(out, value));
  switch (type.kind) {
    case 'int':
    case 'real':
      return (out, value) =>
        typeof value === 'number' && Math.abs(value) < 2 ** 31 ? out.writeInteger(value) : writeGeneric(out, value);
    case 'bool':
    case 'enum': {
      const choices: readonly Value[] = type.kind === 'enum' ? type.literals : [false, true];
      const texts = new Map(choices.map((choice) => [choice, packText(serializeValue(choice))]));
      return (out, value) => out.writePacked(texts.get(value)!);
    }
    case 'seq':
    case 'set': {
      const write = createListWriter(createValueWriter(type.of, depth + 1));
      return type.kind === 'seq' ? (write as ValueWriter) : (out, value) => write(out, (value as SetValue).items);
    }
    case 'map':
      return createMapWriter(
        createValueWriter(type.key, depth + 1),
        createValueWriter(type.value, depth + 1),
      ) as ValueWriter;
    case 'record': {
      const write = createObjectWriter('', type.fields, 0, depth + 1);
      return (out, value) =>
        type.tuple || value === null ? writeGeneric(out, value) : write(out, (value as RecordValue).fields);
    }
    default:
      return writeGeneric;
  }
}

/** Returns a writer of `prefix` followed by a JSON object with `fields`, whose values start at index `offset`. */
export function createObjectWriter(
  prefix: string,
  fields: readonly Field[],
  offset: number,
  depth: number = 0,
): ValueWriter<readonly Value[]> {
  const labels = fields.map(({ name }, i) => packText(`${i === 0 ? `${prefix}{` : ','}${JSON.stringify(name)}:`));
  const end = packText(fields.length === 0 ? `${prefix}{}` : '}');
  const writers = fields.map(({ type }) => createValueWriter(type, depth));
  return (out, values) => {
    for (let i = 0; i < labels.length; i++) {
      out.writePacked(labels[i]!);
      writers[i]!(out, values[offset + i]!);
    }
    out.writePacked(end);
  };
}
