// Says which row the drawing to an unnamed target belongs to. A texture can't be its identity, as apps
// swap, pool and remake them; nor can its size. So a row stands for a job: what is drawn, and its turn
// in the frame among the jobs that draw the same.

import type { Surface } from '../state/surfaces.js'
import { rowId, type MadeUpPass } from '../../../model/made-up-names.js'
import type { EngineNames } from '../../scopes/engine-names.js'
import type { MadeUpRows } from '../../scopes/made-up-rows.js'
import type { MaterialRow } from './material-names.js'

export const OTHER_TARGETS = 'other targets'
const MAX_MATERIALS_REMEMBERED = 500

/** What is being drawn to. */
export interface Destination {
  /** Its first attachment, which stands for it. */
  surface: Surface
  surfaces: Surface[]
  /** Its size and formats, as one text. */
  shape: string
  hasColour: boolean
  hasDepth: boolean
  formats: string[]
  /** Its attachments were made before we came. */
  isUnknown: boolean
}

/** The counts of `GlSurfaces`. */
interface Counts {
  readonly definitions: number
  readonly textureBinds: number
}

type Material = MaterialRow | string

export interface TargetRow {
  name: string
  madeUp: MadeUpPass
  materials: Set<Material>
  /** As of its latest draw. */
  destination: Destination
  frame: number
  definitions: number
  textureBinds: number
}

export class TargetRows {
  readonly #rows: TargetRow[] = []
  readonly #latest = new WeakMap<Surface, { row: TargetRow; frame: number; isResolved: boolean }>()
  readonly #madeUp: MadeUpRows
  readonly #counts: Counts
  readonly #engine: Pick<EngineNames, 'passOwner'>
  /** That of the latest draw, if it was to an unnamed target in this frame. */
  #running: TargetRow | undefined
  #frame = 0

  constructor(madeUp: MadeUpRows, counts: Counts, engine: Pick<EngineNames, 'passOwner'>) {
    this.#engine = engine
    this.#madeUp = madeUp
    this.#counts = counts
  }

  /** Undefined if there are too many. */
  rowForDraw(destination: Destination, material: Material): TargetRow | undefined {
    const row =
      this.unfinished(destination) ??
      this.#bouncedFrom(destination, material) ??
      this.#earlier(destination, material) ??
      this.#add(destination, material)
    this.#running = row
    if (!row) return undefined
    const { definitions, textureBinds } = this.#counts
    row.destination = destination
    row.frame = this.#frame
    row.definitions = definitions
    row.textureBinds = textureBinds
    for (const surface of destination.surfaces) surface.wasBound = false
    this.#latest.set(destination.surface, { row, frame: this.#frame, isResolved: false })
    this.#remember(row, material)
    return row
  }

  /** The job that has drawn to it in this frame, if nothing has used the result yet. */
  unfinished({ surface, surfaces }: Destination): TargetRow | undefined {
    if (this.#running?.destination.surface === surface) return this.#running
    const latest = this.#latest.get(surface)
    const isUsed = latest?.isResolved || surfaces.some(({ wasBound }) => wasBound)
    return latest?.frame === this.#frame && !isUsed ? latest.row : undefined
  }

  /** The job that last drew to it, in any frame. */
  latest({ surface }: Destination): TargetRow | undefined {
    return this.#latest.get(surface)?.row
  }

  /** Its pixels are being copied out, which ends its job. */
  resolve({ surface }: Destination): TargetRow | undefined {
    const latest = this.#latest.get(surface)
    if (latest) latest.isResolved = true
    return latest?.row
  }

  afterOtherDraw(): void {
    this.#running = undefined
  }

  afterFrame(): void {
    this.#running = undefined
    this.#frame++
  }

  /** Ping-pong: the same thing is drawn again, from the target that it has just filled to its twin. */
  #bouncedFrom({ shape }: Destination, material: Material): TargetRow | undefined {
    const row = this.#running
    if (!row || row.destination.shape !== shape || !row.materials.has(material)) return undefined
    const { isUnknown, surfaces } = row.destination
    const isRead = isUnknown
      ? row.textureBinds !== this.#counts.textureBinds
      : surfaces.some(({ wasBound }) => wasBound)
    return isRead && row.materials.size === 1 ? row : undefined
  }

  /** A job from before that this one repeats, the likeliest first. */
  #earlier({ surface, shape, hasDepth }: Destination, material: Material): TargetRow | undefined {
    const last = this.#latest.get(surface)?.row
    const isDue = (row: TargetRow) => row.frame !== this.#frame
    const drawsIt = (row: TargetRow) => row.materials.has(material)
    // Two jobs that draw the same may swap their targets, and the earlier in the frame comes first.
    const twin = this.#rows.find(
      (row) => isDue(row) && drawsIt(row) && row.destination.shape === shape,
    )
    const isOwn = last && drawsIt(last)
    if (isOwn && isDue(last) && (!twin || last.materials.size > 1)) return last
    if (twin) return twin
    if (isOwn) return last
    // A scene may begin with anything.
    if (last && isDue(last) && hasDepth && last.materials.size > 1) return last
    // Remade at another size.
    return this.#rows.find(
      (row) => isDue(row) && drawsIt(row) && surface.definedAt > row.definitions,
    )
  }

  #add(destination: Destination, material: Material): TargetRow | undefined {
    if (this.#madeUp.isFull()) return undefined
    const { hasColour, hasDepth, formats } = destination
    const madeUp = this.#madeUp.addPass({
      kind: 'pass',
      material: typeof material === 'string' ? material : material.madeUp.id,
      hasColour,
      hasDepth,
      formats,
      ...this.#engine.passOwner(),
    })
    const name = rowId(madeUp)
    const unused = { frame: -1, definitions: 0, textureBinds: 0 }
    const row = { name, madeUp, materials: new Set([material]), destination, ...unused }
    this.#rows.push(row)
    return row
  }

  #remember(row: TargetRow, material: Material): void {
    if (row.materials.size < MAX_MATERIALS_REMEMBERED) row.materials.add(material)
    if (row.materials.size === 1 || row.madeUp.material === null) return
    row.madeUp = this.#madeUp.revise({ ...row.madeUp, material: null })
  }
}
