// What the pages of this folder share. `?shader` plants that cause, and `&without` is the fix.

const query = new URLSearchParams(location.search)
export const cause = ['geometry', 'overdraw', 'shader', 'textures'].find((name) => query.has(name))
export const isShown = !query.has('without')
export const [WIDTH, HEIGHT] = [400, 240]

/** Texels that differ from their neighbours, so that no two samples are alike. */
export function noise(side) {
  const texels = new Uint32Array(side * side).map((_, at) => Math.imul(at, 2654435761) | 0xff000000)
  return new Uint8Array(texels.buffer)
}

/** GLSL that leaves its result in `tint`. */
export const waves = (uv) => `
  vec3 tint = vec3(${uv}, 1.);
  for (int wave = 0; wave < 40; wave++) tint = sin(tint.yzx * 3. + cos(tint * 5.));`

export const scatteredSamples = (sample, uv) => `
  vec3 tint = vec3(0.);
  for (int tap = 1; tap <= 8; tap++) tint += ${sample}, ${uv} * float(tap) * 7.3).rgb / 8.;`
