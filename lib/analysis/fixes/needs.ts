// Follows the data through some frames, backwards from what they show, to find what needs each step.
// Whatever is in doubt counts as needed: a false "you can delete this" is the worst answer.

import {
  CANVAS,
  type Flow,
  type FlowResource,
  type FlowStep,
  resourceOf,
} from '../../model/flow.js'

/** It leads to this frame's canvas. */
const SHOWN = 1
/** It leads to something that no picture of this frame shows: script, a query or a later frame. */
const UNSEEN = 2
/** A later frame may show it, where that draws over only a part of its target. */
const LEFT_OVER = 4

/** What the recording knows of frames that were not looked at. */
export interface Elsewhere {
  /** They all made the same draws, and those were looked at too. */
  isUniform: boolean
  /** On the count of a resource's `boundFrame` and `readFrame`. */
  firstFrame: number
}

export class Needs {
  /** Images that a frame reads before it writes to them. */
  readonly carried = new Set<string>()
  /** By id. */
  readonly resources: Record<string, FlowResource>
  readonly #needs = new Map<FlowStep, number>()
  /** Steps whose images had all been cleared earlier in their frame. */
  readonly #onCleared = new Set<FlowStep>()
  /** By resource: those that the GPU writes to. */
  readonly #images = new Map<string, Set<string>>()
  /** What needs each image as a frame ends. */
  readonly #atEnd = new Map<string, number>([[CANVAS, SHOWN]])

  constructor(
    readonly flows: Flow[],
    { isUniform, firstFrame }: Elsewhere,
  ) {
    this.resources = Object.assign({}, ...flows.map(({ resources }) => resources))
    const steps = flows.flatMap((flow) => flow.steps)
    for (const { image } of steps.flatMap(({ kind, writes }) => (kind === 'upload' ? [] : writes)))
      this.#images.set(
        resourceOf(image),
        (this.#images.get(resourceOf(image)) ?? new Set<string>()).add(image),
      )
    for (const flow of flows) this.#followForwards(flow)

    const read = new Set(steps.flatMap(({ reads }) => reads.map(resourceOf)))
    for (const [id, images] of this.#images) {
      const { wasCopied, boundFrame = -1, isInReach } = this.resources[id] ?? {}
      const isBoundForNothing = !read.has(id) && boundFrame >= firstFrame
      const mayBeRead = isBoundForNothing || (!isUniform && (isInReach || read.has(id)))
      for (const image of id === CANVAS ? [] : images)
        this.#need(this.#atEnd, image, (wasCopied ? UNSEEN : 0) | (mayBeRead ? LEFT_OVER : 0))
    }
    const isBlind = flows.some(({ hasGaps }) => hasGaps) || !steps.some(isOnCanvas)
    // As for picking, script may read what the canvas holds in the middle of a frame.
    const ofCanvas = (this.resources[CANVAS]?.readFrame ?? -1) >= firstFrame ? LEFT_OVER : 0
    for (const flow of flows) this.#followBackwards(flow, isBlind ? UNSEEN : 0, ofCanvas)
  }

  /** Nothing reads what it writes. */
  isDead(step: FlowStep): boolean {
    return step.kind !== 'upload' && this.#needs.get(step) === 0
  }

  /** All that it does would show in the frame's picture, if anywhere. */
  isOnlyShown(step: FlowStep): boolean {
    return (this.#needs.get(step)! & (SHOWN | UNSEEN)) === SHOWN
  }

  /** So that without it, nothing older would show through. */
  isOnCleared(step: FlowStep): boolean {
    return this.#onCleared.has(step)
  }

  #followForwards({ steps }: Flow): void {
    const [touched, cleared] = [new Set<string>(), new Set<string>()]
    const take = (image: string) => {
      if (!touched.has(image)) this.carried.add(image)
      this.#need(
        this.#atEnd,
        image,
        !touched.has(image) ? UNSEEN : cleared.has(image) ? 0 : LEFT_OVER,
      )
    }
    for (const step of steps) {
      if (step.kind === 'upload') continue
      for (const image of this.#imagesRead(step)) take(image)
      if (step.writes.every(({ image }) => cleared.has(image))) this.#onCleared.add(step)
      for (const { image, how } of step.writes) {
        if (how === 'blends') take(image)
        touched.add(image)
        if (how === 'replaces') cleared.add(image)
      }
    }
  }

  #followBackwards({ steps }: Flow, ofAll: number, ofCanvas: number): void {
    const live = new Map(this.#atEnd)
    const lastOnCanvas = steps.findLastIndex(isOnCanvas)
    for (let at = steps.length - 1; at >= 0; at--) {
      const step = steps[at]
      // A finished canvas that is copied is only being shown.
      const isShowing = at > lastOnCanvas && step.reads.every((image) => image === CANVAS)
      const escapes = step.escapes || (step.kind === 'escape' && !isShowing)
      let need = ofAll | (escapes ? UNSEEN : 0) | (isOnCanvas(step) ? ofCanvas : 0)
      for (const { image, how } of step.writes) {
        need |= live.get(image) ?? 0
        if (how === 'replaces') live.delete(image)
      }
      this.#needs.set(step, need)
      for (const image of this.#imagesRead(step)) this.#need(live, image, need)
      // The canvas's depth is no image of its own.
      if (escapes && isOnCanvas(step)) this.#need(live, CANVAS, UNSEEN)
    }
  }

  #imagesRead({ reads }: FlowStep): string[] {
    return reads.flatMap((read) =>
      read === resourceOf(read) ? [...(this.#images.get(read) ?? [])] : read,
    )
  }

  #need(needs: Map<string, number>, image: string, need: number): void {
    needs.set(image, (needs.get(image) ?? 0) | need)
  }
}

function isOnCanvas({ pass, writes }: FlowStep): boolean {
  return pass.length > 0 && writes.some(({ image }) => image === CANVAS)
}
