// What passes between the extension's parts. A panel shows one tab's state, and sends requests. The
// recorder, a hidden page, does the work, so that it outlives both the panel and the service worker.
// Only that worker may use the debugger, which it does for the recorder.

import type { ChangePictures } from '../model/pictures.js'
import type { FindingView, SummaryView, Tone } from '../ui/html/view-types.js'

/** The names of ports. A panel's is followed by its tab's id. */
export const PORTS = { debugger: 'debugger', panel: 'panel ' }

export type Target = chrome.debugger.DebuggerSession

export type DebuggerCall =
  | { type: 'attach' | 'detach'; target: Target }
  | { type: 'send'; target: Target; method: string; params?: Record<string, unknown> }

export type DebuggerMessage =
  | { id: number; result?: unknown; error?: string }
  | { target: Target; event: string; params?: object }
  | { target: Target; detachReason: string }

/** Parts and fixes go by their places in the scene's lists. */
export type Trial =
  | { kind: 'without'; part: number }
  | { kind: 'shader'; part: number; text: string }
  | { kind: 'fix'; fix: number }

export type Request =
  | { type: 'record'; reloads: boolean }
  | { type: 'findFixes' | 'stop' | 'resume' | 'cancel' }
  | { type: 'readShader'; part: number }
  | { type: 'try'; trial: Trial }

export interface TabState {
  stage: 'idle' | 'starting' | 'recording' | 'finishing' | 'searching' | 'frozen' | 'trying'
  progress: string
  isAttached: boolean
  /** Why the latest request failed, or ended early. */
  problem: string | null
  result: { reportId: number; summary: SummaryView; findings: FindingView[] } | null
  scene: { parts: PartView[]; fixes: FindingView[] } | null
  shader: { part: number; text: string } | null
  /** The latest, which is under way until it has an outcome. */
  tried: { trial: Trial; outcome: TriedView | null } | null
}

export interface PartView {
  name: string
  depth: number
  share: string
  isLeaf: boolean
}

export interface TriedView {
  headline: string
  detail: string
  tone: Tone
  pictures?: ChangePictures
}

export const IDLE: TabState = {
  stage: 'idle',
  progress: '',
  isAttached: false,
  problem: null,
  result: null,
  scene: null,
  shader: null,
  tried: null,
}
