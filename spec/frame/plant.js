// What the pages here share. Each draws a healthy scene, and `?<kind>` adds one fault to it.
// A comment with the kind marks the line that its finding should give.

export const kind = location.search.slice(1)
const kept = []
let frame = 0

function busyFor(ms) {
  let cost = 0
  for (const endMs = performance.now() + ms; performance.now() < endMs;)
    for (let step = 0; step < 2000; step++) cost += Math.sqrt(step)
  return cost
}

function followPlayer() {
  busyFor(1.5)
}

function stepPhysics(/* function */) {
  busyFor(24)
}

function findPath(/* small-stall */) {
  busyFor(17)
}

function showTooltip(/* handler */) {
  busyFor(26)
}

function notifyAll(/* slowing */) {
  busyFor(frame * 0.2)
}

function logMoves(/* objects */) {
  for (let move = 0; move < 2000; move++) kept.push({ frame, move, at: [move, frame + 0.5] })
}

function keepTrail(/* buffers */) {
  kept.push(new Float32Array(48_000))
}

/** It exports a memory, `count(n)`, which counts down from n, and `grow(pages)`. */
function loadModule() {
  const section = (id, ...bytes) => [id, bytes.length, ...bytes]
  const named = (name, ...bytes) => [name.length, ...new TextEncoder().encode(name), ...bytes]
  const body = (...code) => [code.length + 2, 0, ...code, 0x0b]
  const bytes = [
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, 1, 0x60, 1, 0x7f, 0),
    ...section(3, 2, 0, 0),
    ...section(5, 1, 0, 1),
    ...section(7, 3, ...named('count', 0, 0), ...named('grow', 0, 1), ...named('memory', 2, 0)),
    ...section(
      10,
      2,
      ...body(0x03, 0x40, 0x20, 0, 0x41, 1, 0x6b, 0x22, 0, 0x0d, 0, 0x0b),
      ...body(0x20, 0, 0x40, 0, 0x1a),
    ),
  ]
  return new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes)))
    .exports /* wasm-memory */
}
const solver = kind.startsWith('wasm') && loadModule()

function solveCloth(/* wasm */) {
  for (const endMs = performance.now() + 24; performance.now() < endMs;) solver.count(1e6)
}

const add = (tag, style) =>
  Object.assign(document.body.appendChild(document.createElement(tag)), { style })
const labels =
  kind === 'layout' && Array.from({ length: 12_000 }, () => add('span', 'float: left; height: 1px'))
const sheet = labels && document.head.appendChild(document.createElement('style'))

function placeLabels() {
  sheet.textContent = `span { width: ${1 + (frame % 7)}px }` /* layout */
}

if (kind === 'painting') {
  for (let index = 0; index < 12; index++) {
    const glow = add('div', 'position: fixed; inset: 0; opacity: 0.3; filter: blur(9px)')
    glow.animate(
      { backgroundColor: ['red', 'blue'], borderRadius: ['0', '40%'] },
      { duration: 900, iterations: Infinity },
    )
  }
}
if (kind === 'handler') addEventListener('pointermove', showTooltip)

const EVERYWHERE = {
  function: stepPhysics,
  'small-stall': () => frame % 8 === 0 && findPath(),
  slowing: notifyAll,
  objects: logMoves,
  buffers: keepTrail,
  wasm: solveCloth,
  'wasm-memory': () => solver.grow(3),
  layout: placeLabels,
}

/** The work of a frame, with whichever of `plants` is asked for. */
export function updateWith(plants = {}) {
  const plant = { ...EVERYWHERE, ...plants }[kind]
  return function update() {
    frame++
    followPlayer()
    plant?.(frame)
  }
}

/** Under `?abandoned`, `open` is called twice more, and each canvas takes the place of the last. */
export async function openViewers(open) {
  for (let count = kind === 'abandoned' ? 3 : 1; count > 0; count--) {
    document.querySelector('canvas').replaceWith(await open())
    if (count > 1) await new Promise((done) => setTimeout(done, 100))
  }
}
