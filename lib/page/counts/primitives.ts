// How many points, lines or triangles a draw makes.

/** WebGL's modes, by number. WebGPU's topologies are among them. */
export const MODES = [
  'point-list',
  'line-list',
  'line-loop',
  'line-strip',
  'triangle-list',
  'triangle-strip',
  'triangle-fan',
]

/** A strip is counted as unbroken, since its indices are not read. NaN for a mode that is unknown. */
export function primitivesOf(mode: number, vertices: number): number {
  switch (mode) {
    case 0:
      return Math.max(vertices | 0, 0)
    case 1:
      return Math.max(vertices >> 1, 0)
    case 2:
      return vertices >= 2 ? vertices | 0 : 0
    case 3:
      return Math.max((vertices | 0) - 1, 0)
    case 4:
      return Math.max((vertices / 3) | 0, 0)
    case 5:
    case 6:
      return Math.max((vertices | 0) - 2, 0)
    default:
      return NaN
  }
}
