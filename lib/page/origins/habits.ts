// Counts what the app does to its engine's objects frame after frame, by the line that does it.

import type { Origin } from '../../model/origin.js'
import { MAX_HABITS, type Habit, type LoggedHabit } from '../../model/thread.js'
import { tickCount } from '../frames/ticks.js'
import { holderOf } from '../hooks/wraps.js'
import type { Foreign } from '../scopes/engine-names.js'
import { Allowance } from './allowance.js'
import type { OnBirth } from './birthmarks.js'
import { newHolderOf } from './calls.js'
import { originHere } from './origins.js'

const MAX_TALLIES = 500
const FEW_STACKS = { reserve: 8, perMs: 0.5 }
/** What is done in a smaller share of the animation frames is no habit. */
const LEAST_TICK_SHARE = 0.4
/** The methods through which a `Graphics` is drawn into, and all that it then holds. */
const GRAPHICS: Record<string, (graphics: Foreign) => unknown[] | undefined> = {
  drawShape: (graphics) => graphics._geometry?.graphicsData, // PixiJS 7
  startPoly: (graphics) => graphics._geometry?.graphicsData,
  _callContextMethod: (graphics) => graphics._context?.instructions, // PixiJS 8
  fillStyle: (graphics) => graphics.commandBuffer, // Phaser
  lineStyle: (graphics) => graphics.commandBuffer,
}

interface Tally extends Pick<Habit, 'kind' | 'noun' | 'count'> {
  ticks: number
  lastTick: number
}

/** Null until the recorded frames begin, so that loading costs nothing more. */
let counting: { tallies: Map<Origin, Tally>; firstTick: number } | null = null
/** By noun. What has no stack of its own is taken to come from there too. */
const latest = new Map<string, Tally>()

export function startCountingHabits(): void {
  counting ??= { tallies: new Map(), firstTick: tickCount }
}

/** Stops counting. The most frequent come first. */
export function takeHabits(): LoggedHabit[] {
  const { tallies = [], firstTick = tickCount } = counting ?? {}
  const allTicks = tickCount - firstTick
  counting = null
  latest.clear()
  return [...tallies]
    .filter(([, { ticks }]) => ticks > Math.max(allTicks * LEAST_TICK_SHARE, 2))
    .sort(([, a], [, b]) => b.count - a.count)
    .slice(0, MAX_HABITS - 1)
    .map(([origin, { kind, noun, count, ticks }]) => ({
      kind,
      noun,
      count: count / ticks,
      origins: [origin],
    }))
}

export function noteHabit(kind: Habit['kind'], noun: string, origin: Origin | undefined): void {
  if (!counting) return
  const { tallies } = counting
  if (origin && !tallies.has(origin) && tallies.size < MAX_TALLIES)
    tallies.set(origin, { kind, noun, count: 0, ticks: 0, lastTick: -1 })
  const tally = origin ? tallies.get(origin) : latest.get(kind + noun)
  if (!tally) return
  if (origin) latest.set(kind + noun, tally)
  tally.count++
  if (tally.lastTick !== tickCount) tally.ticks++
  tally.lastTick = tickCount
}

const ownSetters = new WeakSet<object>()

/** For three.js's materials. Each class gets a setter of its own, as older versions won't let their base's be replaced. */
export const followInvalidation: OnBirth = (material, isNewKind, wraps) => {
  const holder = isNewKind && holderOf(material, 'needsUpdate')
  if (!holder || ownSetters.has(Object.getOwnPropertyDescriptor(holder, 'needsUpdate')!.set!))
    return
  const note = sampling('invalidated', 'material')
  wraps.addAccessor(Object.getPrototypeOf(material), 'needsUpdate', 'set', (wrap) => {
    function set(this: object, value: unknown): void {
      if (counting && value === true) note()
      wrap.inner.call(this, value)
    }
    ownSetters.add(set)
    return set
  })
}

/** For any display object. One that is cleared begins each frame's drawing with as little as the last. */
export const followGraphics: OnBirth = (thing, isNewKind, wraps) => {
  if (!isNewKind) return
  const starts = new WeakMap<object, { tick: number; length: number }>()
  const note = sampling('appended', 'Graphics')
  const methods = Object.keys(GRAPHICS).filter((method) => method in thing)
  const holder = methods.length > 0 && newHolderOf(thing, methods[0])
  for (const method of holder ? methods : []) {
    wraps.add(holder as object, method, (wrap) => {
      return function (this: object, ...args) {
        const start = counting && starts.get(this)
        if (counting && start?.tick !== tickCount) {
          const length = GRAPHICS[method](this)?.length ?? 0
          if (start && length > start.length) note()
          starts.set(this, { tick: tickCount, length })
        }
        return wrap.inner.apply(this, args)
      }
    })
  }
}

/** A few stacks in each frame are enough, and take next to none of its time. */
function sampling(kind: Habit['kind'], noun: string): () => void {
  const allowance = new Allowance(FEW_STACKS)
  return () => noteHabit(kind, noun, allowance.take() ? originHere() : undefined)
}
