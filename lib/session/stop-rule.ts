// Decides when a warm-up and a recording are over. Pure, so that every case can be tested exactly.

import { ENOUGH_FRAMES } from '../process/stage.js'
import {
  inheritedFrames,
  isQuiet,
  keptFrames,
  QUIET_MS,
  replaces,
  type Progress,
} from './progress.js'

/** How long a quiet page is given to start drawing again, if nothing else is being waited for. */
export const PATIENCE_MS = 5000

/** The same, for a page that has loaded all it asked for and drawn its picture. */
const STILL_PATIENCE_MS = 1500

const SHORT_LIVED_CONTEXTS = 3

/** With nothing to show for it, not even a page that is seen to be at work gets more timeouts than this. */
export const MAX_TIMEOUTS = 5

/** A slow page is not made to draw the usual numbers of frames for longer than this. */
const USUAL_WARM_UP = { ms: 10_000, fewestFrames: 2 }
const USUAL_RECORDING_MS = 20_000

export interface Goal {
  frames: number | null
  seconds: number | null
  hasScript: boolean
  /** The longest wait for any one step. */
  timeoutMs: number
}

export interface Situation {
  contexts: Progress[]
  /** Since the warm-up, or the recording, began. */
  elapsedMs: number
  /** Since a frame that counts toward the goal was last drawn, or the page was last seen loading. */
  sinceProgressMs: number
  /** How long the page has rested since its last frame, or since the script ended. */
  idleMs: number
  isScriptRunning: boolean
  /** It has drawn only while loading, and is busy with nothing more. */
  isStill: boolean
  hasPageError: boolean
  /** The page was refused a context or a script, or we a timer. */
  wasRefused: boolean
}

/** `starved`: the page wants to draw, or does, but nothing has come of it for the whole timeout. */
export type WarmUpStep = 'wait' | 'record' | 'skip' | 'nothing drew' | 'starved'
export type RecordingStep = 'wait' | 'done' | 'stopped drawing' | 'starved'

export function decideWarmUp(goal: Goal, situation: Situation): WarmUpStep {
  const { contexts, elapsedMs, sinceProgressMs } = situation
  const live = contexts.filter(({ isGone }) => !isGone)
  if (live.some(isWarm)) return 'record'
  // Each context is replaced before it is warm.
  const newest = contexts.at(-1)!
  const replaced = contexts.filter((context) => replaces(newest, context))
  if (elapsedMs > QUIET_MS && replaced.length >= SHORT_LIVED_CONTEXTS) return 'skip'
  if (live.length > 0) return sinceProgressMs > goal.timeoutMs ? 'starved' : 'wait'
  if (goal.hasScript && sinceProgressMs > QUIET_MS) return 'record'
  // After either of these, a long wait is unlikely to help.
  const hasTrouble = situation.hasPageError || situation.wasRefused
  const limitMs = hasTrouble ? Math.min(PATIENCE_MS, goal.timeoutMs) : goal.timeoutMs
  // One that never stops asking for files may still never draw.
  return sinceProgressMs > limitMs || elapsedMs > (MAX_TIMEOUTS + 1) * goal.timeoutMs
    ? 'nothing drew'
    : 'wait'
}

function isWarm(context: Progress): boolean {
  const { isWarm, isSettling } = context.stage
  return isWarm && (!isSettling || isQuiet(context))
}

/** Whether a page that has drawn so many frames in this time may skip the rest of the usual warm-up. */
export function isWarmUpLong(frames: number, elapsedMs: number): boolean {
  return elapsedMs > USUAL_WARM_UP.ms && frames >= USUAL_WARM_UP.fewestFrames
}

/** The number of frames to settle for, in place of the usual one. Null if there is no cause to. */
export function fewerFrames({ frames }: Goal, { contexts, elapsedMs }: Situation): number | null {
  const provisional = Math.max(0, ...contexts.map(({ stage }) => stage.provisionalFrames))
  const have = countedFrames(contexts) - provisional
  return elapsedMs > USUAL_RECORDING_MS && have >= ENOUGH_FRAMES && have < frames! ? have : null
}

export function isTimeUp({ seconds }: Goal, elapsedMs: number): boolean {
  return seconds !== null && elapsedMs >= seconds * 1000
}

export function decideRecording(goal: Goal, situation: Situation): RecordingStep {
  const { contexts, elapsedMs, sinceProgressMs, idleMs, isScriptRunning, hasPageError } = situation
  if (isScriptRunning) return 'wait'
  if (isTimeUp(goal, elapsedMs) || (goal.frames === null && goal.seconds === null)) return 'done'
  const isReached = goal.frames !== null && countedFrames(contexts) >= goal.frames
  const isEndless = goal.seconds === null && sinceProgressMs > goal.timeoutMs
  const short = [...inheritedFrames(contexts)].filter(
    ([, frames]) => frames < (goal.frames ?? Infinity),
  )
  if (short.some(([context]) => isAwaited(context, contexts, isReached))) {
    if (!isEndless) return 'wait'
    return isReached ? 'done' : 'starved'
  }
  if (isReached || hasPageError) return 'done'
  if (goal.seconds !== null) return 'wait'
  const patienceMs = Math.min(situation.isStill ? STILL_PATIENCE_MS : PATIENCE_MS, goal.timeoutMs)
  if (idleMs >= patienceMs) return 'stopped drawing'
  return isEndless ? 'starved' : 'wait'
}

/** The most frames recorded on one context and those that it replaced. */
export function countedFrames(contexts: Progress[]): number {
  let most = 0
  for (const [context, inherited] of inheritedFrames(contexts)) {
    most = Math.max(most, inherited + keptFrames(context))
  }
  return most
}

function isAwaited(context: Progress, contexts: Progress[], isReached: boolean): boolean {
  const { state, drawnFrames } = context.status
  if (state === 'stopping' || state === 'finished' || isQuiet(context)) return false
  // A page may make a thumbnail on a new context at any time, for ever.
  if (isReached && drawnFrames === 1 && context.idleMs > 0) return false
  return !(isReached && contexts.some((later) => replaces(later, context)))
}
