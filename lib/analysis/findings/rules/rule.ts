// What a rule is given and gives: the words for one kind of finding.

import type { Recording } from '../../../model/recording.js'
import type { EngineCall, ScopeInfo } from '../../../model/scope-info.js'
import type { Stack } from '../../../model/stack.js'
import type { Habit } from '../../../model/thread.js'
import type { Finding } from '../../report-types.js'
import type { Charge } from '../charges.js'

export interface Setting {
  engines: string[]
  isWebGPU: boolean
  scene?: ScopeInfo
  habits?: Habit[]
  /** Of the typical frame, if the timer can be trusted. */
  gpuMs: number | null
}

type When = Exclude<Finding['when'], 'growing' | 'some frames'>

export interface Occasion {
  when: When
  /** Such as `frame 88`. */
  words: string
}

export interface Wording {
  /** Such as `compiling "BossArmor"`. */
  what: string
  /** They follow the occasion. */
  remarks?: (string | false | undefined)[]
  advice: string
  /** In place of the charge's own. */
  subject?: string
  stack?: Stack
}

export type Rule = (charge: Charge, when: When, setting: Setting) => Wording

export function settingOf({ facts, overlaps }: Recording): Setting {
  const { engines = [], scene, habits, unmeasured } = facts ?? {}
  return { engines, isWebGPU: overlaps || unmeasured !== undefined, scene, habits, gpuMs: null }
}

/** The advice for the first of the page's engines that has any. */
export function forEngine<Advice = string>(
  { engines }: Setting,
  advice: Record<string, Advice>,
): Advice | undefined {
  const engine = engines.find((name) => Object.hasOwn(advice, name))
  return engine === undefined ? undefined : advice[engine]
}

/** Whether the version of the engine that the page uses is known not to have it. */
export function lacks({ scene }: Setting, call: EngineCall): boolean {
  return scene?.missingCalls?.includes(call) ?? false
}

export function formatNs(ns: number): string {
  return ns >= 1e9 ? `${(ns / 1e9).toFixed(1)} s` : `${(ns / 1e6).toFixed(ns < 9.95e6 ? 1 : 0)} ms`
}

export function counted(count: number, noun: string): string {
  const plural = noun.endsWith('y')
    ? `${noun.slice(0, -1)}ies`
    : noun.endsWith('s')
      ? noun
      : `${noun}s`
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`
}

export function listed(items: string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items[0]
}

/** What a finding has, unless it says otherwise. */
export const PLAIN_FINDING = {
  ms: null,
  bytes: null,
  frames: [],
  stack: [],
  picture: null,
} satisfies Partial<Finding>
