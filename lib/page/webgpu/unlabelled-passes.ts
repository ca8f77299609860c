// Rows for passes that have no label of any kind: one for each set of shaders, and for each target
// that they draw to. A texture can't be a row's identity, as apps swap and remake them.

import type { ScopeLogEntry } from '../../model/scope-log.js'
import { MadeUpRows } from '../scopes/made-up-rows.js'
import { listed, informativeName } from './pass-names.js'
import type { PipelineFacts, TextureFacts } from './resources.js'

const MAX_GROUPS = 1000
const MAX_TARGETS_PER_GROUP = 16
const MAX_SHADERS_REMEMBERED = 500
/** A third trait says which target it is. */
const MAX_BINDINGS_NAMED = 2
const OTHER_PASSES: PassRow = { name: 'other passes' }

export interface UnlabelledPass {
  kind: string
  pipelines: Set<PipelineFacts>
  target: TextureFacts | undefined
  hasDepth: boolean
  reads: TextureFacts[]
}

export interface PassRow {
  name: string
  madeUpId?: number
}

/** One of the targets that a group draws to, by its turn in the frame. */
interface Turn {
  row: PassRow
  frame: number
  /** Those that have had it in that frame. */
  textures: WeakSet<TextureFacts>
}

/** The passes that run the same shaders. */
interface Group {
  /** Of a pass with a depth buffer, all that it has ever drawn with. */
  shaders: Set<string>
  turns: Turn[]
  latestTurns: WeakMap<TextureFacts, Turn>
  /** For the canvas, whose texture is new in each frame, or for no target. */
  rows: { canvas?: PassRow; none?: PassRow }
}

export class UnlabelledPasses {
  readonly #madeUp: MadeUpRows
  readonly #groups = new Map<string, Group>()
  readonly #scenes: Group[] = []
  #frame = 0

  constructor(log: ScopeLogEntry[]) {
    this.#madeUp = new MadeUpRows(log)
  }

  /** Call as the pass ends, since the function that encodes it may give the name. */
  rowOf(pass: UnlabelledPass): PassRow {
    const { target, pipelines, kind } = pass
    if (!target && pipelines.size === 0) return { name: kind }
    const group = this.#groupOf(pass)
    if (!group) return OTHER_PASSES
    if (!target) return (group.rows.none ??= this.#addRow(pass))
    if (target.canvas) return (group.rows.canvas ??= this.#addRow(pass, 'to canvas'))
    const turn = this.#turnOf(group, pass, target)
    if (turn.frame !== this.#frame) turn.textures = new WeakSet()
    turn.frame = this.#frame
    turn.textures.add(target)
    group.latestTurns.set(target, turn)
    return turn.row
  }

  afterFrame(): void {
    this.#frame++
  }

  #groupOf({ pipelines, hasDepth }: UnlabelledPass): Group | undefined {
    const shaders = [...new Set([...pipelines].map(shaderKey))].sort()
    const key = `${hasDepth} ${shaders}`
    let group = this.#groups.get(key)
    if (group) return group
    // What a scene draws comes and goes with the view, and it is still the same pass.
    if (hasDepth) group = this.#scenes.find((scene) => shaders.some((it) => scene.shaders.has(it)))
    const hasRoom = this.#groups.size < MAX_GROUPS
    if (!group && hasRoom) {
      group = { shaders: new Set(), turns: [], latestTurns: new WeakMap(), rows: {} }
      if (hasDepth) this.#scenes.push(group)
    }
    if (group && hasRoom) this.#groups.set(key, group)
    for (const shader of hasDepth ? shaders : []) {
      if (group && group.shaders.size < MAX_SHADERS_REMEMBERED) group.shaders.add(shader)
    }
    return group
  }

  #turnOf({ turns, latestTurns }: Group, pass: UnlabelledPass, target: TextureFacts): Turn {
    const isDue = (turn: Turn) => turn.frame !== this.#frame
    // Ping-pong: it reads what it has just drawn, and draws to that one's twin.
    const same = [target, ...pass.reads.filter((read) => areTwins(read, target))]
    const running = turns.find((turn) => !isDue(turn) && same.some((it) => turn.textures.has(it)))
    if (running) return running
    const own = latestTurns.get(target)
    const due = own && isDue(own) ? own : turns.find(isDue)
    if (due) return due
    if (turns.length < MAX_TARGETS_PER_GROUP) {
      const row = this.#addRow(pass, turns.length > 0 ? `target ${turns.length + 1}` : undefined)
      turns.push({ row, frame: -1, textures: new WeakSet() })
    }
    return turns.at(-1)!
  }

  /** Such as `advect`, or `drawWater (heights, foam)` where the entry points are only `main`. */
  #addRow({ pipelines, kind }: UnlabelledPass, targetTrait?: string): PassRow {
    if (this.#madeUp.isFull()) return OTHER_PASSES
    const informative = [...pipelines].flatMap((pipeline) => informativeName(pipeline) ?? [])
    const base = pipelines.size === 0 ? kind : listed(informative) || null
    const modules = [...pipelines].flatMap(({ stages }) => stages.map(({ module }) => module))
    const bindings = [...new Set(modules.flatMap((module) => module.bindings()))]
    const traits = base ? [] : bindings.slice(0, MAX_BINDINGS_NAMED)
    const madeUp = this.#madeUp.addMaterial({
      kind: 'material',
      base,
      plainBase: kind,
      traits: targetTrait ? [...traits, targetTrait] : traits,
      hints: bindings.slice(0, MAX_SHADERS_REMEMBERED),
      isBorrowed: false,
    })
    return { name: this.#madeUp.nameOf(madeUp), madeUpId: madeUp.id }
  }
}

let unknownPipelines = 0

/** The same for pipelines that run the same code, so that one which is made anew keeps its row. */
export function shaderKey(pipeline: PipelineFacts): string {
  const { stages, constants } = pipeline
  return (pipeline.key ??=
    stages.length > 0
      ? stages.map(({ module, entryPoint }) => `${module.key()} ${entryPoint}`).join() + constants
      : String(unknownPipelines++))
}

function areTwins(a: TextureFacts, b: TextureFacts): boolean {
  return a.width === b.width && a.height === b.height && a.format === b.format
}
