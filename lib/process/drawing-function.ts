// Picks, from the stack of a draw, the function whose name says most about it.

import type { CodeFrame } from '../model/stack.js'

/** A name made only of these could draw anything. */
const PLAIN_WORDS = /* @__PURE__ */ new Set(
  /* @__PURE__ */ (
    'a all and animate animation anonymous app apply array arrays batch begin bind blit body buffer ' +
    'buffers call callback command commit compile compute context core dispatch do draw drawer each ' +
    'element elements encode end engine execute flush fn for frame frames full fullscreen function geometry ' +
    'gl go handle handler helper impl indexed info init inner instance instanced internal invoke item ' +
    'list loop main map material mesh meshes next object objects on once origin original pass passes paint plane ' +
    'program programs quad raf redraw regl render renderer request retained run scene schedule scope screen ' +
    'shader start submit target the tick to triangle triangles update use webgl webgpu with wrap wrapped wrapper'
  ).split(' '),
)
/** Further out than this, a function is about the whole frame. */
const MAX_CANDIDATES = 3

function isInformative(name: string | null): name is string {
  const words = name?.replace(/Web(GL|GPU)/g, ' web$1 ').replace(/([a-z])([A-Z][a-z])/g, '$1 $2')
  const found = words?.toLowerCase().match(/\p{L}{2,}/gu) ?? []
  return found.some((word) => !PLAIN_WORDS.has(word))
}

function informativeNames(frames: CodeFrame[]): string[] {
  return frames.map((frame) => frame.function).filter(isInformative)
}

/** WebAssembly reaches the browser through its compiler's script, which also runs its loop. */
function withoutGlue(frames: CodeFrame[]): CodeFrame[] {
  const inner = frames.slice(
    0,
    Math.max(
      frames.findIndex(({ isWasm }) => isWasm),
      0,
    ),
  )
  const glue = new Set(inner.map(({ file }) => file))
  return frames.filter(({ file, isWasm }) => isWasm || !glue.has(file))
}

/** The user's functions, innermost first. Failing those, the library's that the user called. */
export function functionCandidates(all: CodeFrame[]): string[] {
  const frames = withoutGlue(all)
  const firstOwn = frames.findIndex(({ isLibrary }) => !isLibrary)
  if (firstOwn < 0) return informativeNames(frames).slice(0, MAX_CANDIDATES)
  const own = informativeNames(frames.filter(({ isLibrary }) => !isLibrary))
  const called = informativeNames(frames.slice(0, firstOwn).slice(-1))
  return (own.length > 0 ? own : called).slice(0, MAX_CANDIDATES)
}

/** Passes over a helper that draws other shaders too, if a function of this one's alone calls it. */
export function chooseFunction(
  candidates: string[],
  isShared: (name: string) => boolean,
): string | undefined {
  return candidates.find((name) => !isShared(name)) ?? candidates[0]
}

/** The function that a whole pass is drawn in. Those further in belong to its first material. */
export function passFunction(frames: CodeFrame[]): string | undefined {
  return informativeNames(withoutGlue(frames).filter(({ isLibrary }) => !isLibrary)).at(-1)
}
