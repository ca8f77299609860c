// Makes the steps of a fix on a frame's passes and uploads.

import type { FixStep, Reordering } from '../../../model/edits.js'
import { resourceOf } from '../../../model/flow.js'
import { allLevels } from '../../memory/image-sizes.js'
import { CannotReplay } from '../frame.js'
import { scaled } from '../images/raster.js'
import { reordered } from '../sweeps.js'
import { type TargetChange, targetChanges } from '../target-changes.js'
import { isBuffer } from './copier.js'
import type { Command } from './copy-arguments.js'
import type { GpuFrameLog, Step } from './log.js'
import {
  type GpuPlane,
  type GpuWork,
  type Pass,
  coloursOf,
  destinationOf,
  isWork,
  sizeOf,
} from './passes.js'
import type { Mapping, Swaps } from './stand-ins.js'

/** Use it inside the device's `use`. */
export class GpuFixes {
  readonly mapping: Mapping
  readonly steps: Step[]
  /** The passes whose pipelines must be made again, for one sample. */
  readonly singleSampled = new Set<Pass>()
  isAnyMade = false
  readonly #log: GpuFrameLog
  readonly #fix: FixStep[]
  readonly #blind: Set<GpuWork> | undefined
  readonly #changes: Map<string, TargetChange>
  readonly #swaps: Swaps = new Map()
  readonly #kept: string[]

  /** `blind` are the draws that touch no pixel, if that is known. */
  constructor(log: GpuFrameLog, fix: FixStep[], blind: Set<GpuWork> | undefined) {
    this.#log = log
    this.#fix = fix
    this.#blind = blind
    this.#changes = targetChanges(fix)
    this.#kept = fix.flatMap((step) => (step.kind === 'keep' ? step.resources : []))
    this.#swapTextures()
    this.mapping = log.standIns.with(this.#swaps)
    this.steps = log.steps.flatMap((step): Step[] => {
      if (Array.isArray(step))
        return [step.map((commands) => commands.flatMap((each) => this.#fixed(each)))]
      return this.#dropsIf(this.#kept.includes(log.gpuFlow.idOf(destinationOf(step)))) ? [] : [step]
    })
  }

  #swapTextures(): void {
    const { gpuFlow, standIns } = this.#log
    const swap = (id: string, levels: number, make = (texture: GPUTexture) => texture) => {
      const texture = gpuFlow.resources.get(id)
      if (texture && !isBuffer(texture))
        this.#swaps.set(texture, { texture: make(texture), levels })
    }
    // The page's own has what the frame made.
    for (const id of this.#kept) swap(id, 0)
    for (const step of this.#fix) if (step.kind === 'dropLevels') swap(step.resource, step.levels)
    for (const [id, { scale, hasSamples }] of this.#changes) {
      swap(id, 0, (texture) => {
        const size = scaled(texture, scale)
        const levels = allLevels({ ...size, depth: 1, isVolume: false })
        const mipLevelCount = Math.min(texture.mipLevelCount, levels)
        return standIns.makeLike(texture, {
          ...size,
          mipLevelCount,
          ...(!hasSamples && { sampleCount: 1 }),
        })
      })
    }
    this.isAnyMade = this.#swaps.size > 0
  }

  #fixed(command: Command | Pass): (Command | Pass)[] {
    if (!('commands' in command)) {
      // A copy could write to the page's own, or miss the edges of another size.
      if (command.args.some((arg) => this.#swaps.has(arg?.texture)))
        throw new CannotReplay('it copies that texture')
      return [command]
    }
    const written = command.written?.map(resourceOf) ?? []
    const isLeftOut = (...keys: (string | undefined)[]) =>
      this.#fix.some(
        (step) => step.kind === 'leaveOut' && keys.some((key) => step.keys.includes(key!)),
      )
    if (this.#dropsIf(written.some((id) => this.#kept.includes(id)))) return []
    let commands = command.commands.filter(
      (each) =>
        !isWork(each) ||
        !this.#dropsIf(isLeftOut(each.part.key, each.turn) || this.#isCulled(each)),
    )
    if (this.#dropsIf(isLeftOut(command.turn) && !commands.some(isWork))) return []
    for (const step of this.#fix) {
      const ordered = step.kind === 'reorder' ? inOrder(commands, step) : commands
      this.isAnyMade ||= ordered !== commands
      commands = ordered
    }
    const change = this.#changes.get(written[0])
    return [change ? this.#retargeted({ ...command, commands }, change) : { ...command, commands }]
  }

  #isCulled(work: GpuWork): boolean {
    const isChosen = this.#fix.some(
      (step) => step.kind === 'cull' && step.keys.includes(work.part.key),
    )
    if (isChosen && !this.#blind) throw new CannotReplay('the page has drawn another frame')
    return isChosen && this.#blind!.has(work)
  }

  #retargeted(pass: Pass, { scale, hasSamples }: TargetChange): Pass {
    const swapped = (plane: GpuPlane) => ({
      ...plane,
      texture: this.#swaps.get(plane.texture)?.texture ?? plane.texture,
    })
    const { colours, depth } = pass.drawing!
    const drawing = {
      ...pass.drawing!,
      colours: colours.map(swapped),
      depth: depth && swapped(depth),
    }
    const [from, to] = [colours[0] ?? depth, drawing.colours[0] ?? drawing.depth].map(sizeOf)
    const fitted = ([x, y, width, height, ...rest]: number[]) => {
      const [left, right] = [x, x + width].map((at) => Math.round((at * to.width) / from.width))
      const [top, bottom] = [y, y + height].map((at) => Math.round((at * to.height) / from.height))
      return [left, top, right - left, bottom - top, ...rest]
    }
    const commands = pass.commands.map((each) => {
      if (scale === 1) return each
      if (isWork(each)) return { ...each, scissor: each.scissor && fitted(each.scissor) }
      return each.name === 'setViewport' ? { ...each, args: fitted(each.args) } : each
    })
    const resized = { ...pass, drawing, commands }
    if (hasSamples) return resized
    // With one sample, it draws straight to what it resolved to.
    const colorAttachments = coloursOf(pass).map(({ resolveTarget, ...each }) =>
      resolveTarget ? { ...each, view: resolveTarget, storeOp: 'store' } : each,
    )
    const single = { ...resized, args: [{ ...pass.args[0], colorAttachments }] }
    this.singleSampled.add(single)
    return single
  }

  #dropsIf(isDropped: boolean): boolean {
    this.isAnyMade ||= isDropped
    return isDropped
  }
}

export function inOrder(commands: Pass['commands'], order: Reordering): Pass['commands'] {
  return reordered(commands, order, {
    keyOf: (each) => (isWork(each) ? each.part.key : undefined),
    isMovable: (each) => Boolean((each as GpuWork).isOpaque),
    rewind: [],
  })
}
