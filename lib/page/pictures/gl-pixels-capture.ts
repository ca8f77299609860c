// The picture of a WebGL scope: the pixels that differ after its draws, as those left them.

import { Unpictured, type Raster, type TargetImage } from './readback.js'
import type { GlWorkspace } from './gl-workspace.js'
import { Cover } from './gl-cover.js'
import { depthInPlaceOf, GUESSED_SIZE, MAX_RUNS, textsOf } from './gl-target-capture.js'
import type { TargetCapture, Work } from './gl-target-capture.js'
import type { GlReader } from './gl-reader.js'
import { isSameImage, type GlTarget, type Plane } from './gl-target.js'

const MAX_REPEATED_DRAWS = 64

interface Run {
  target: GlTarget
  plane: Plane
  /** Absent for a run beyond the limit. */
  before?: Raster
  depthsBefore?: Raster
  cover?: Cover
}

/** What the scope has drawn to one image. */
interface Drawn {
  target: GlTarget
  plane: Plane
  raster: Raster
  mask: Uint8Array
  pixels: number
}

export class PixelsCapture implements TargetCapture {
  readonly #workspace: GlWorkspace
  readonly #reader: GlReader
  #run: Run | undefined
  #runs = 0
  #repeatedDraws = 0
  #mayMissPixels = false
  #firstPlane: Plane | undefined
  #hasSeveralTargets = false
  #current: Drawn | undefined
  #best: Drawn | undefined

  constructor(workspace: GlWorkspace, reader: GlReader) {
    this.#workspace = workspace
    this.#reader = reader
  }

  add({ target, writesColour, testsDepth, history, draw }: Work): void {
    const plane = writesColour ? target.colours[0] : target.depth
    if (plane !== this.#run?.plane) this.endRun()
    if (!plane || !draw) return
    const { gl } = this.#workspace
    const run = (this.#run ??= this.#beginRun(target, plane, testsDepth))
    // Blending leaves its mark on whatever is under it.
    const isPlain = history === 'cleared' && gl.isEnabled(gl.BLEND)
    if (!writesColour || isPlain || !run.before) return
    if (this.#repeatedDraws < MAX_REPEATED_DRAWS && Cover.isPossible(this.#workspace, target)) {
      this.#repeatedDraws++
      run.cover ??= new Cover(this.#workspace, this.#reader, target)
      run.cover.add(draw)
    } else this.#mayMissPixels ||= history === 'stale'
  }

  isInRun(): boolean {
    return this.#run !== undefined
  }

  isOnDepth(): boolean {
    return this.#run?.plane.kind === 'depth'
  }

  endRun(): void {
    if (this.#run?.before) {
      const { target, plane, before, depthsBefore, cover } = this.#run
      const after = this.#reader.read(target, plane)
      const depths = depthsBefore && depthInPlaceOf(after, this.#reader, target)
      if (!depths || !this.#addChanged(target, target.depth!, depths, [depthsBefore, depths])) {
        this.#addChanged(target, plane, after, [before, after])
        if (cover) this.#addChanged(target, plane, after, [cover.before, cover.read()])
      }
    }
    this.dispose()
  }

  targetImage(): TargetImage {
    if (!this.#best) throw new Unpictured('it draws no colour')
    const { raster, mask, pixels, target } = this.#best
    if (pixels === 0) throw new Unpictured('it changed too few pixels to be seen, if any')
    const remarks = textsOf([
      this.#runs > MAX_RUNS && `the first ${MAX_RUNS} of its ${this.#runs} runs of draws`,
      this.#hasSeveralTargets && 'in one of its targets',
      this.#mayMissPixels && 'only the pixels that changed since an earlier frame',
      target.isSizeGuessed && GUESSED_SIZE,
    ])
    return { rasters: [raster], mask, remarks }
  }

  dispose(): void {
    this.#run?.cover?.dispose()
    this.#run = undefined
  }

  #beginRun(target: GlTarget, plane: Plane, testsDepth: boolean): Run {
    if (++this.#runs > MAX_RUNS) return { target, plane }
    const first = target.colours[0] ?? plane
    this.#hasSeveralTargets ||= !isSameImage((this.#firstPlane ??= first), first)
    const before = this.#reader.read(target, plane)
    const depthsBefore = testsDepth ? depthInPlaceOf(before, this.#reader, target) : undefined
    return { target, plane, before, depthsBefore }
  }

  /** Takes from `shown` each pixel in which the pair differ. Returns whether there was any. */
  #addChanged(target: GlTarget, plane: Plane, shown: Raster, pair: Raster[]): boolean {
    const drawn = (this.#current = this.#drawnTo(target, plane, shown))
    const { mask, raster } = drawn
    // By their bits, as NaN differs from itself.
    const [old, now] = pair.map(({ values }) => new Uint32Array(values.buffer))
    const wordsPerPixel = old.length / mask.length
    let isAnyChanged = false
    for (let word = 0; word < old.length; word++) {
      if (old[word] === now[word]) continue
      const pixel = Math.floor(word / wordsPerPixel)
      isAnyChanged = true
      drawn.pixels += 1 - mask[pixel]
      mask[pixel] = 1
      for (let at = pixel * 4; at < pixel * 4 + 4; at++) raster.values[at] = shown.values[at]
    }
    if (!this.#best || worthOf(drawn) >= worthOf(this.#best)) this.#best = drawn
    return isAnyChanged
  }

  #drawnTo(target: GlTarget, plane: Plane, like: Raster): Drawn {
    const { width, height, values } = like
    const known = [this.#current, this.#best].find(
      (each) =>
        each &&
        isSameImage(each.plane, plane) &&
        each.raster.values.constructor === values.constructor &&
        each.raster.width === width &&
        each.raster.height === height,
    )
    if (known) return known
    const raster = { ...like, values: values.slice() }
    return { target, plane, raster, mask: new Uint8Array(width * height), pixels: 0 }
  }
}

/** Colour says more than depth. */
function worthOf({ plane, pixels, mask }: Drawn): number {
  return pixels / mask.length + Number(pixels > 0 && plane.kind !== 'depth')
}
