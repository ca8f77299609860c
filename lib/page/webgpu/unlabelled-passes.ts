// Rows for passes that have no label of any kind: one for each set of shaders, and for each target
// that they draw to. A texture can't be a row's identity, as apps swap and remake them.

import { rowId } from '../../model/made-up-names.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import { MadeUpRows } from '../scopes/made-up-rows.js'
import { listed, informativeName } from './pass-names.js'
import type { PipelineFacts, TextureFacts } from './resources.js'

const MAX_GROUPS = 1000
const MAX_TARGETS_PER_GROUP = 16
const MAX_SHADERS_REMEMBERED = 500
/** A third trait says which target it is. */
const MAX_BINDINGS_NAMED = 2
const OTHER_PASSES = 'other passes'

export interface UnlabelledPass {
  kind: string
  pipelines: Set<PipelineFacts>
  target: TextureFacts | undefined
  hasDepth: boolean
  reads: TextureFacts[]
}

/** One of the targets that a group draws to, by its order in the frame. */
interface Slot {
  row: string
  frame: number
  /** Those that have had it in that frame. */
  textures: WeakSet<TextureFacts>
}

/** The passes that run the same shaders. */
interface Group {
  /** Of a pass with a depth buffer, all that it has ever drawn with. */
  shaders: Set<string>
  slots: Slot[]
  latestSlots: WeakMap<TextureFacts, Slot>
  /** For the canvas, whose texture is new in each frame, or for no target. */
  rows: { canvas?: string; none?: string }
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
  rowOf(pass: UnlabelledPass): string {
    const { target, pipelines, kind } = pass
    if (!target && pipelines.size === 0) return kind
    const group = this.#groupOf(pass)
    if (!group) return OTHER_PASSES
    if (!target) return (group.rows.none ??= this.#addRow(pass))
    if (target.canvas) return (group.rows.canvas ??= this.#addRow(pass, 'to canvas'))
    const slot = this.#slotOf(group, pass, target)
    if (slot.frame !== this.#frame) slot.textures = new WeakSet()
    slot.frame = this.#frame
    slot.textures.add(target)
    group.latestSlots.set(target, slot)
    return slot.row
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
      group = { shaders: new Set(), slots: [], latestSlots: new WeakMap(), rows: {} }
      if (hasDepth) this.#scenes.push(group)
    }
    if (group && hasRoom) this.#groups.set(key, group)
    for (const shader of hasDepth ? shaders : []) {
      if (group && group.shaders.size < MAX_SHADERS_REMEMBERED) group.shaders.add(shader)
    }
    return group
  }

  #slotOf({ slots, latestSlots }: Group, pass: UnlabelledPass, target: TextureFacts): Slot {
    const isDue = (slot: Slot) => slot.frame !== this.#frame
    // Ping-pong: it reads what it has just drawn, and draws to that one's twin.
    const same = [target, ...pass.reads.filter((read) => areTwins(read, target))]
    const running = slots.find((slot) => !isDue(slot) && same.some((it) => slot.textures.has(it)))
    if (running) return running
    const own = latestSlots.get(target)
    const due = own && isDue(own) ? own : slots.find(isDue)
    if (due) return due
    if (slots.length < MAX_TARGETS_PER_GROUP) {
      const row = this.#addRow(pass, slots.length > 0 ? `target ${slots.length + 1}` : undefined)
      slots.push({ row, frame: -1, textures: new WeakSet() })
    }
    return slots.at(-1)!
  }

  /** Such as `advect`, or `drawWater (heights, foam)` where the entry points are only `main`. */
  #addRow({ pipelines, kind }: UnlabelledPass, targetTrait?: string): string {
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
    return rowId(madeUp)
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
