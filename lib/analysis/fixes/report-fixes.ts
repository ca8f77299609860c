// Adds a recording's fixes to its report, as findings and a plan, and its passes' traffic to their scopes.

import { formatBytes } from '../../model/bytes.js'
import { isInLibraryFolder } from '../../model/code-files.js'
import type { Fault, Fix, PassTraffic, Traffic } from '../../model/fixes.js'
import type { Recording } from '../../model/recording.js'
import { placeAt, type PlaceTree, placeTree } from '../../model/scope-info.js'
import type { Stack } from '../../model/stack.js'
import { ranked } from '../findings/ranking.js'
import { type Setting, settingOf } from '../findings/rules/rule.js'
import type { Finding, Report } from '../report-types.js'
import { frameGpuMsOf } from '../why/own-time.js'
import { PAGE_TRADES } from '../why/report-why.js'
import { counted } from '../why/words.js'
import { adviceFor } from './advice.js'

const KINDS: Record<Fault['kind'], Finding['kind']> = {
  'unread-pass': 'unused-pass',
  'repeated-pass': 'unused-pass',
  'overwritten-pass': 'unused-pass',
  'unchanged-pass': 'unchanged-pass',
  'unchanged-upload': 'unchanged-pass',
  'idle-redraw': 'idle-redraw',
  'hidden-scope': 'hidden-draws',
  'hidden-draws': 'hidden-draws',
  'reversed-order': 'draw-order',
  'drawn-early': 'draw-order',
  'back-faces': 'back-faces',
  'oversized-texture': 'oversized-texture',
  'unused-resource': 'unused-resource',
  'target-size': 'target-size',
  samples: 'antialiasing',
  'pixel-ratio': 'resolution',
  'loop-count': 'loop-count',
  'shader-call': 'shader-function',
}

/** Whether it is among the fixes. `why` tells of a lower pixel ratio and no antialiasing even if it is not. */
export function isFix({ kind, subject }: Finding): boolean {
  return (
    Object.values(KINDS).includes(kind) &&
    !PAGE_TRADES.some((each) => each.kind === kind && each.subject === subject)
  )
}

export function withFixes(report: Report, recording: Recording): Report {
  const { fixes, traffic = [] } = recording.facts ?? {}
  const byPath = trafficByPath(traffic)
  const scopes =
    byPath.size === 0
      ? report.scopes
      : report.scopes.map((scope) => ({
          ...scope,
          traffic: byPath.get(JSON.stringify(scope.path)) ?? null,
        }))
  if (!fixes) return { ...report, scopes }
  const { frames, frameMs = null, plan, notes } = fixes
  const findings = fixFindings(report, recording)
  const steps = plan && { ...plan, steps: plan.steps.map((at) => findings[at]) }
  return {
    ...report,
    scopes,
    search: { frames, frameMs, notes },
    findings: ranked([...report.findings, ...findings], report.frames),
    why: report.why && { ...report.why, plan: steps ?? null },
  }
}

/** In the order of the recording's fixes. */
export function fixFindings(report: Report, recording: Recording): Finding[] {
  const { items = [], frames = 0 } = recording.facts?.fixes ?? {}
  const setting = settingOf(recording)
  const places = placeTree(setting.scene)
  return items.map((fix): Finding => {
    return {
      kind: KINDS[fix.kind],
      subject: subjectOf(fix),
      message: messageOf(fix, frames, setting),
      advice: adviceFor(fix, setting),
      when: 'every frame',
      ms: fix.kind === 'idle-redraw' ? frameGpuMsOf(report) : null,
      ...fix.saved,
      bytes: fix.bytes ?? null,
      frames: [],
      stack: stackOf(fix, places, setting),
      picture: fix.picture ?? null,
    }
  })
}

/** A scope has the sum of the passes within it. */
export function trafficByPath(passes: PassTraffic[]): Map<string, Traffic> {
  const byPath = new Map<string, Traffic>()
  for (const { path, shadedPixels, loadedBytes, storedBytes } of passes) {
    path.forEach((_, depth) => {
      const key = JSON.stringify(path.slice(0, depth + 1))
      const old = byPath.get(key) ?? { shadedPixels: 0, loadedBytes: 0, storedBytes: 0 }
      byPath.set(key, {
        shadedPixels:
          shadedPixels === null || old.shadedPixels === null
            ? null
            : old.shadedPixels + shadedPixels,
        loadedBytes: old.loadedBytes + loadedBytes,
        storedBytes: old.storedBytes + storedBytes,
      })
    })
  }
  return byPath
}

function stackOf(fix: Fix, places: PlaceTree, { scene }: Setting): Stack {
  const isOfCanvas =
    fix.kind === 'pixel-ratio' ||
    (fix.kind === 'samples' && (fix.isCanvas || fix.path.at(-1) === 'canvas'))
  // If the engine asks for the frames, it is told to stop where it is told to draw.
  const path = 'path' in fix ? fix.path : fix.kind === 'idle-redraw' ? ['frame'] : undefined
  const place = path && placeAt(places, path)
  if ('function' in fix && fix.stack?.length) return fix.stack
  // A call that is made twice is itself the thing to change.
  const madeAt = isOfCanvas ? scene?.contextAt : fix.kind === 'repeated-pass' ? null : place?.madeAt
  const stack = madeAt ?? (fix.stack?.length ? fix.stack : (place?.stack ?? []))
  // An engine with a loop of its own is told to stop where it was made.
  const isEngines = fix.kind === 'idle-redraw' && stack[0] && isInLibraryFolder(stack[0].file)
  return (isEngines && scene?.contextAt) || stack
}

function subjectOf(fix: Fix): string {
  if (fix.kind === 'idle-redraw') return fix.stack?.[0]?.function ?? 'frame'
  if (fix.kind === 'pixel-ratio') return 'canvas'
  if ('function' in fix) return (fix.kind === 'loop-count' && fix.bound.name) || fix.function
  return ('name' in fix && fix.name) || ('path' in fix ? fix.path.at(-1)! : '')
}

function quoted({ path, name }: { path: string[]; name?: string }): string {
  const names = [...path.slice(path.length > 1 ? 1 : 0), ...(name ? [name] : [])]
  return `"${names.filter((each, at) => each !== names[at + 1]).join(' > ')}"`
}

function messageOf(fix: Fix, frames: number, { scene }: Setting): string {
  const seen = frames === 1 ? 'in the one frame seen' : `in ${frames} frames`
  const andFeeders = (count: number) =>
    count > 0 ? `, which ${count > 1 ? `${count} more passes feed` : 'one more pass feeds'}` : ''
  const spared = ([now, fewer]: number[]) =>
    `${counted(now, 'pixel')} are shaded, where ${counted(fewer, 'pixel')} would do`
  switch (fix.kind) {
    case 'unread-pass':
      return `${seen}, nothing read ${quoted(fix)}${andFeeders(fix.feeders)}`
    case 'repeated-pass':
      return `${seen}, ${quoted(fix)} was drawn more than once, and not every time was read`
    case 'overwritten-pass':
      return `${seen}, ${quoted(fix.by)} overwrote ${quoted(fix)} before anything read it`
    case 'unchanged-pass':
      return `${quoted(fix)}${fix.feeders > 0 ? `${andFeeders(fix.feeders)},` : ''} ${fix.changes > 0 ? `changed in only ${fix.changes} of` : 'was the same in all'} ${frames} frames`
    case 'unchanged-upload':
      return `the same ${formatBytes(fix.bytes ?? 0)} was uploaded to ${fix.isBuffer ? 'buffer' : 'texture'} "${fix.name}" in all ${frames} frames`
    case 'idle-redraw': {
      const asker = fix.stack?.[0]?.function
      const changes =
        fix.changes > 0
          ? `only ${fix.changes} of ${frames} frames changed anything`
          : `${frames} frames in a row changed nothing`
      return `${changes} that can be seen${asker ? `; ${asker} asks for them` : ''}`
    }
    case 'hidden-scope':
      return `${quoted(fix)} changed no pixel ${seen}, from this view`
    case 'hidden-draws':
      return `${fix.hidden} of the ${fix.draws} draws of ${quoted(fix)} touch no pixel from this view: they are off screen or hidden`
    case 'reversed-order':
      return `the opaque draws of ${quoted(fix)} go from the back to the front: from this view, ${spared(fix.fragments)}`
    case 'drawn-early':
      return `${quoted(fix)} is drawn ahead of what covers it: from this view, ${spared(fix.fragments)}`
    case 'back-faces':
      return `the back faces of ${quoted(fix)} are drawn, and ${fix.picture?.verdict === 'same' ? 'change no pixel' : 'hardly show'} from this view`
    case 'oversized-texture':
      return `texture "${fix.name}" is ${fix.from.join('×')}, and was never sampled above ${fix.to.join('×')} ${seen}, from this view`
    case 'unused-resource':
      return `${fix.count > 1 ? `${fix.count} textures "${fix.name}" were` : `texture "${fix.name}" was`} never drawn with or drawn to, in all the time since the page loaded`
    case 'target-size':
      return `${quoted(fix)} draws at ${fix.from.join('×')}${scene?.canvas ? `, for a canvas of ${scene.canvas.width}×${scene.canvas.height}` : ''}`
    case 'loop-count':
      return `the loop in ${fix.function}, in the shader of ${quoted(fix)}, takes more turns than this view needs`
    case 'shader-call':
      return `${fix.function}, in the shader of ${quoted(fix)}, ${fix.picture?.verdict === 'same' ? 'changes no pixel' : 'hardly shows'} from this view`
    case 'samples':
      return `the antialiasing of ${fix.isCanvas ? 'the canvas' : quoted(fix)} ${fix.picture?.verdict === 'same' ? 'changes no pixel' : 'changes little'}, from this view`
    case 'pixel-ratio':
      return fix.to === fix.screenRatio
        ? `the canvas has a pixel ratio of ${fix.from}, where the screen has only ${fix.to}`
        : `the canvas has a pixel ratio of ${fix.from}, and looks much the same at ${fix.to}, from this view`
  }
}
