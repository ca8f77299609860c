// A finding for each line whose draws the browser rejects.

import { SUBMIT, type FailedDraws } from '../../model/failed-draws.js'
import { sum } from '../../model/statistics.js'
import type { Finding } from '../report-types.js'
import { counted } from './rules/rule.js'

const MAX_SCOPES_NAMED = 3
const EVERY_FRAME_SHARE = 0.9

/** The first whose pattern fits the reason is given. */
const ADVICE: [RegExp, string][] = [
  [
    /feedback loop|texture that it draws to/i,
    'Sample a copy, or draw to two targets in turn, and unbind a texture before drawing to it.',
  ],
  [
    /framebuffer (is )?(incomplete|not complete)/i,
    'Give the framebuffer attachments of one size, above zero, in formats that can be drawn to.',
  ],
  [/\bprogram\b/i, "Use a program that has linked. If it hasn't, its info log says why."],
  [/no buffer/i, 'Give each enabled attribute a buffer, or disable it.'],
  [/element.array.buffer/i, 'Bind the index buffer while its vertex array is bound.'],
  [/two types|different types/i, 'Set each sampler uniform to a texture unit of its own.'],
  [/sampler type/i, "Bind a texture whose format and compare mode fit the sampler's type."],
  [
    /(buffer size|not big enough|too small|out of range)/i,
    'Draw no more than the buffers hold, or make them larger.',
  ],
  [
    /due to a previous error/i,
    "The first error in the browser's console says why that is invalid.",
  ],
]
const ANY_ADVICE = 'Correct what the call is given, or leave it out.'
const WHOLE_SUBMISSION = 'All the passes of such a submission are lost.'
const LABEL_PASSES = 'If passes have labels, the one at fault is named.'
const UNTIMED = 'Until then, the times leave that work out.'

export function failedDrawFindings(all: FailedDraws[]): Finding[] {
  // An engine makes all its draws from one line, and one bad target may fail every material.
  const groups = new Map<string, FailedDraws[]>()
  for (const each of all) {
    const key = JSON.stringify([each.error, each.reason, each.stack[0], each.path === null])
    groups.set(key, [...(groups.get(key) ?? []), each])
  }
  return [...groups.values()].map((group) => {
    const [first] = group.sort((a, b) => b.count - a.count)
    const advice = ADVICE.find(([pattern]) => pattern.test(first.reason ?? ''))?.[1] ?? ANY_ADVICE
    return {
      kind: 'failed-draws',
      subject: first.path?.at(-1) ?? first.call,
      message: describeFailedDraws(group),
      advice: [advice, ...remarksOn(first)].join(' '),
      when: group.some(isInEveryFrame) ? 'every frame' : 'some frames',
      ms: null,
      bytes: null,
      frames: [],
      picture: null,
      stack: first.stack,
    }
  })
}

/** They share a reason. */
export function describeFailedDraws(group: FailedDraws[]): string {
  const [{ call, error, reason, frames, path }] = group
  const count = sum(group.map((each) => each.count))
  const why = [reason?.replace(/\.$/, '') ?? 'the browser logged no reason', error && `(${error})`]
  const end = why.filter(Boolean).join(' ')
  if (call === SUBMIT) {
    const where = path ? `, for a fault in ${scopeWords(group)}` : ''
    return `WebGPU rejected ${counted(count, 'submission')} in ${counted(frames, 'frame')}${where}: ${end}`
  }
  if (group[0].failedFrames === undefined) {
    return `WebGL rejected at least ${counted(count, `${call} call`)} while recording, and none afterwards, so the scope is unknown: ${end}`
  }
  const isSteady = group.every((each) => each.failedFrames === frames) && count % frames === 0
  const failedFrames = group.length === 1 ? `${group[0].failedFrames} of ` : ''
  const draws = counted(isSteady ? count / frames : count, 'draw')
  const when = isSteady ? 'every frame' : `${failedFrames}${counted(frames, 'frame')}`
  return `WebGL rejects ${draws}${path ? ` of ${scopeWords(group)}` : ''} in ${when}: ${end}`
}

function remarksOn({ call, path }: FailedDraws): string[] {
  return call !== SUBMIT ? [UNTIMED] : path ? [WHOLE_SUBMISSION] : [WHOLE_SUBMISSION, LABEL_PASSES]
}

function isInEveryFrame({ count, frames, failedFrames, call }: FailedDraws): boolean {
  return (failedFrames ?? (call === SUBMIT ? count : 0)) >= frames * EVERY_FRAME_SHARE
}

/** Without the frame. */
export function quotedPath(path: string[]): string {
  return `"${path.slice(path.length > 1 ? 1 : 0).join(' > ')}"`
}

function scopeWords(group: FailedDraws[]): string {
  const names = [...new Set(group.map(({ path }) => quotedPath(path!)))]
  const listed = names.slice(0, MAX_SCOPES_NAMED)
  const more = names.length - listed.length
  const last = more > 0 ? counted(more, 'more scope') : listed.pop()!
  return listed.length > 0 ? `${listed.join(', ')} and ${last}` : last
}
