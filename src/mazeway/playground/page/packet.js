// The messages between the page and the library. Their format is described in packet.py.

const TYPES = {
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

const padding = (length) => -length & 7;

export function pack(facts, arrays) {
  const typeOf = (array) => Object.keys(TYPES).find((type) => array instanceof TYPES[type]);
  const present = Object.entries(arrays).filter(([, array]) => array);
  const listed = present.map(([name, array]) => [name, typeOf(array), array.length]);
  const head = new TextEncoder().encode(JSON.stringify({ facts, arrays: listed }));
  const parts = [Uint32Array.of(head.length), head, new Uint8Array(padding(4 + head.length))];
  for (const [, array] of present) parts.push(array, new Uint8Array(padding(array.byteLength)));
  return new Blob(parts);
}

export function unpack(buffer) {
  let at = 4 + new DataView(buffer).getUint32(0, true);
  const { facts, arrays } = JSON.parse(new TextDecoder().decode(buffer.slice(4, at)));
  for (const [name, type, count] of arrays) {
    at += padding(at);
    facts[name] = new TYPES[type](buffer, at, count);
    at += facts[name].byteLength;
  }
  return facts;
}
