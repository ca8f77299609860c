// Names for passes that have no label of any kind: one for each shader, and for each of its targets.
// They rest on declarations and function names, so that `diff` can follow them across edits.

import { findCallers } from '../../intercept/callers.js'
import type { PipelineFacts, TextureFacts } from './resources.js'

/** Beyond these, the last name is shared. */
const MAX_SHADERS = 500
const MAX_TARGETS_PER_SHADER = 16
const MAX_BINDINGS_NAMED = 3
const CALLER_DEPTH = 16
/** An entry point that is called only this could do anything. */
const PLAIN_ENTRY_POINT =
  /^(?:main|entry|[vfpc]s?|vert(?:ex)?|frag(?:ment)?|comp(?:ute)?|shader|_){1,5}$/i
const PLAIN_FUNCTION =
  /^(?:.{0,3}|(?:on|do|draw|render|encode|run|next|main|frame|pass|loop|tick|update|animate|scene){1,4})$/i

/** One of the targets that a shader draws to. */
interface Turn {
  /** The textures that have had it in this frame. */
  textures: WeakSet<TextureFacts>
  frame: number
}

interface Turns {
  list: Turn[]
  latest: WeakMap<TextureFacts, Turn>
}

export class UnlabelledPasses {
  readonly #byPipeline = new WeakMap<PipelineFacts, string>()
  readonly #byShader = new Map<string, string>()
  /** How many shaders have asked for each name. */
  readonly #counts = new Map<string, number>()
  readonly #turns = new Map<string, Turns>()
  #shaders = 0
  #frame = 0

  /** To be called as the pipeline is set, since the function that sets it may give the name. */
  shaderName(pipeline: PipelineFacts, kind: string): string {
    let name = this.#byPipeline.get(pipeline)
    if (name !== undefined) return name
    const { stages, constants } = pipeline
    const key = stages.map(({ module, entryPoint }) => `${module.key()} ${entryPoint}`).join()
    name = this.#byShader.get(key + constants)
    if (name === undefined && this.#shaders++ < MAX_SHADERS) {
      const wanted = describe(pipeline, kind)
      const count = (this.#counts.get(wanted) ?? 0) + 1
      this.#counts.set(wanted, count)
      name = count > 1 ? `${wanted} #${count}` : wanted
      if (key) this.#byShader.set(key + constants, name)
    }
    name ??= 'other shaders'
    this.#byPipeline.set(pipeline, name)
    return name
  }

  /**
   * `name` for the first target that those shaders draw to in a frame, and `name to target 2` for the
   * next. A texture can't be the identity, as apps swap and remake them.
   */
  withTarget(name: string, target: TextureFacts | undefined, reads: TextureFacts[]): string {
    if (!target) return name
    if (target.canvas) return `${name} to canvas`
    let turns = this.#turns.get(name)
    if (!turns) {
      if (this.#turns.size >= MAX_SHADERS) return name
      this.#turns.set(name, (turns = { list: [], latest: new WeakMap() }))
    }
    const turn = this.#turnOf(turns, target, reads)
    if (turn.frame !== this.#frame) turn.textures = new WeakSet()
    turn.frame = this.#frame
    turn.textures.add(target)
    turns.latest.set(target, turn)
    const number = turns.list.indexOf(turn) + 1
    return number > 1 ? `${name} to target ${number}` : name
  }

  afterFrame(): void {
    this.#frame++
  }

  #turnOf({ list, latest }: Turns, target: TextureFacts, reads: TextureFacts[]): Turn {
    const isFree = (turn: Turn) => turn.frame !== this.#frame
    // Ping-pong: it reads what it has just drawn, and draws to that one's twin.
    const same = [target, ...reads.filter((read) => areTwins(read, target))]
    const running = list.find((turn) => !isFree(turn) && same.some((it) => turn.textures.has(it)))
    if (running) return running
    const own = latest.get(target)
    const free = own && isFree(own) ? own : list.find(isFree)
    if (free) return free
    if (list.length < MAX_TARGETS_PER_SHADER) list.push({ textures: new WeakSet(), frame: -1 })
    return list.at(-1)!
  }
}

function areTwins(a: TextureFacts, b: TextureFacts): boolean {
  return a.width === b.width && a.height === b.height && a.format === b.format
}

/** Such as `advect`, or `drawWater (heights, foam)` if its entry points are only `main`. */
function describe({ stages }: PipelineFacts, kind: string): string {
  const [first] = stages
  const entryPoint = first && (first.entryPoint ?? first.module.onlyEntryPoint(first.stage))
  if (entryPoint && !PLAIN_ENTRY_POINT.test(entryPoint)) return entryPoint
  const base = drawingFunction() ?? kind
  const bindings = [...new Set(stages.flatMap(({ module }) => module.bindings()))]
  return bindings.length > 0 ? `${base} (${bindings.slice(0, MAX_BINDINGS_NAMED).join(', ')})` : base
}

function drawingFunction(): string | undefined {
  const name = findCallers(CALLER_DEPTH)[0]?.functionName
  return name && !PLAIN_FUNCTION.test(name) ? name : undefined
}
