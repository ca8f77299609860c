// Tells data that is the same from data that isn't, without keeping it.

export function hashOf(data: ArrayBufferView, seed: number = 0): number {
  const { buffer, byteOffset, byteLength } = data
  const words = new Int32Array(buffer, byteOffset, byteLength >> 2)
  const rest = new Uint8Array(buffer, byteOffset + words.byteLength, byteLength & 3)
  let hash = seed
  for (const values of [words, rest]) {
    for (let at = 0; at < values.length; at++) {
      hash = Math.imul(hash ^ values[at], 0x9e3779b1)
      hash ^= hash >>> 15
    }
  }
  return hash
}
