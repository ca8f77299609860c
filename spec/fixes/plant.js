// What the pages of this folder share. `?KIND` plants a fault, and `&fixed` applies its fix.

const query = new URLSearchParams(location.search)
export const [WIDTH, HEIGHT] = [480, 270]

/** Whether the page is this case, fixed or not. */
export const has = (kind) => query.has(kind)
export const isFaulty = (kind) => has(kind) && !has('fixed')
export const isFixed = (kind) => has(kind) && has('fixed')

/** A width in texels. `&size=N` replaces the fixed one. */
export const sizeFor = (kind, faulty, fixed) =>
  isFaulty(kind) ? faulty : Number((isFixed(kind) && query.get('size')) || fixed)

export const pixelRatio = isFaulty('resolution')
  ? 2 * devicePixelRatio
  : Number((isFixed('resolution') && query.get('ratio')) || devicePixelRatio)

export const canvas = document.querySelector('canvas')
canvas.style = `width: ${WIDTH}px; height: ${HEIGHT}px`

/**
 * RGBA texels with detail at every scale. Each doubling adds what averages to zero over 2×2
 * texels, so a smaller side is exactly the box-filtered mip level of a larger one.
 */
export function detail(side) {
  let texels = new Uint8Array([128, 128, 128, 255])
  for (let width = 2; width <= side; width *= 2) {
    const finer = new Uint8Array(width * width * 4).fill(255)
    for (let y = 0; y < width; y++)
      for (let x = 0; x < width; x++) {
        const parent = (y >> 1) * (width / 2) + (x >> 1)
        const hash = Math.imul((parent + width) ** 2 % 1000003, 2654435761)
        for (let channel = 0; channel < 3; channel++) {
          const step = ((hash >>> (29 + channel)) ^ x ^ y) & 1 ? 11 : -11
          finer[(y * width + x) * 4 + channel] = texels[parent * 4 + channel] + step
        }
      }
    texels = finer
  }
  return texels
}

/** A triangle list of `side`×`side` cells, from -1 to 1, as x and y. */
export function grid(side) {
  const corners = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]
  return new Float32Array(side * side * 12).map((_, at) => {
    const cell = Math.floor(at / 12)
    return (((at % 2 ? Math.floor(cell / side) : cell % side) + corners[at % 12]) / side) * 2 - 1
  })
}

/** GLSL that leaves a smooth pattern in `tint`, at a cost that grows with `count`. */
export const waves = (count, phase = 'time') => `
  vec3 tint = vec3(vUv * 4., 1.);
  for (int wave = 0; wave < ${count}; wave++)
    tint += sin(tint.yzx * 1.5 + ${phase}) * ${(1.5 / count).toFixed(4)};
  tint = .5 + .4 * sin(tint * 2.);`

/** Returns a function that copies the canvas to a 2D one beside it. */
export function thumbnail() {
  const copy = Object.assign(document.createElement('canvas'), { width: 240, height: 135 })
  const context = document.body.appendChild(copy).getContext('2d')
  return () => context.drawImage(canvas, 0, 0, copy.width, copy.height)
}

/** Returns a function that waits for the GPU, and leaves the engine's bindings as they were. */
export const drainOf = (gl) => async () => {
  const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null)
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound)
}

/** Draws frame 0 to compile and upload, then frames 1, 2, … from requestAnimationFrame. */
export async function run(draw, drain) {
  draw(0, 0)
  await drain()
  window.drain = drain
  let frame = 0
  requestAnimationFrame(function tick() {
    requestAnimationFrame(tick)
    frame++
    if (isFixed('idle-redraw') && frame > 1) return
    draw(frame, has('idle-redraw') || has('measured') ? 0 : frame / 20)
    window.afterFrame?.()
  })
}
