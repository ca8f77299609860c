// Finds whether a recording holds two different scenes, whose medians would describe neither.

import { DRAWS, PRIMITIVES } from '../model/counters.js'
import { rootRows, type Recording } from '../model/recording.js'
import { median } from '../model/statistics.js'

/** Each side of a change must have this many frames. */
const FEWEST_FRAMES = 3
/** A scope that comes and goes has left only if it stays away for this many of its own periods. */
const PERIODS_AWAY = 3
/** Of a frame's GPU time. Less than this comes and goes all the time, as the camera moves. */
const LEAST_SHARE = 0.1
const LEAST_MORE_DRAWS = 10
/** Where a count steps from one constant to another, any size will do if the time steps this much too. */
const LEAST_TIME_RATIO = 1.3
const MAX_NAMED = 3
/** They are done when there is need, in any scene. */
const CHORES = ['uploads', 'copies', 'mipmaps', 'read-backs', 'clear', 'blit']

interface Scope {
  path: string[]
  children: Map<string, Scope>
  /** By the index of each frame that has it, in order. */
  gpuNs: Map<number, number>
}

interface Change {
  verb: 'appeared' | 'went'
  /** The first frame of the new scene. */
  index: number
  path: string[]
  share: number
}

interface Step {
  /** The first frame of the new scene. */
  index: number
  what: string
  /** Something came, whatever else went. */
  isGrowth: boolean
}

/** A note for the report, or null if the scene stays the same. */
export function describeSceneChange(recording: Recording): string | null {
  const change = findSceneChange(recording)
  if (!change) return null
  const { index, numbers, what } = change
  const where = `frame ${numbers[index]}, after ${index} of the ${numbers.length} kept`
  return `The scene changed at ${where}: ${what}. The figures mix both scenes.`
}

/** The largest, at the frame with `firstNumber` or later. `numbers` are those of the frames looked at. */
export function findSceneChange(
  recording: Recording,
  firstNumber: number = 0,
): (Step & { numbers: number[] }) | null {
  const { top, numbers, draws, primitives } = readFrames(recording, firstNumber - FEWEST_FRAMES)
  const frameNs = [...top.gpuNs.values()]
  // When the engine is found, the same scene gets other names.
  const firstNamed = recording.facts?.firstNamedFrame ?? -Infinity
  const changes = [...top.children.values()]
    .flatMap((scope) => changesIn(scope, top))
    .filter(({ index }) => !(numbers[index - 1] < firstNamed))
  const byFrame = new Map<number, Change[]>()
  for (const change of changes.sort((a, b) => b.share - a.share)) {
    byFrame.set(change.index, [...(byFrame.get(change.index) ?? []), change])
  }
  const shareOf = (group: Change[]) => group.reduce((total, { share }) => total + share, 0)
  const [largest] = [...byFrame.values()].sort((a, b) => shareOf(b) - shareOf(a))
  const found =
    largest && shareOf(largest) >= LEAST_SHARE
      ? {
          index: largest[0].index,
          what: inWords(largest),
          isGrowth: largest.some(({ verb }) => verb === 'appeared'),
        }
      : (stepInDraws(draws) ??
        costlyStep('draws', draws, frameNs) ??
        costlyStep('primitives', primitives, frameNs))
  return found && { ...found, numbers }
}

function readFrames(recording: Recording, firstNumber: number) {
  const { spans } = recording
  const top: Scope = { path: [], children: new Map(), gpuNs: new Map() }
  const numbers: number[] = []
  const draws: number[] = []
  const primitives: number[] = []
  for (const [{ kind, number, outlier }, root] of rootRows(recording)) {
    if (kind !== 'frame' || outlier || number! < firstNumber) continue
    const index = numbers.push(number!) - 1
    const open = [{ scope: top, end: Infinity }]
    top.gpuNs.set(index, spans.gpuNs(root))
    draws.push(0)
    primitives.push(0)
    for (let row = root + 1; row < root + spans.size[root]; row++) {
      while (open.at(-1)!.end <= row) open.pop()
      const scope = childOf(open.at(-1)!.scope, spans.name[row])
      scope.gpuNs.set(index, (scope.gpuNs.get(index) ?? 0) + spans.gpuNs(row))
      open.push({ scope, end: row + spans.size[row] })
      draws[index] += spans.counts.columns[DRAWS]?.[row] ?? 0
      primitives[index] += spans.counts.columns[PRIMITIVES]?.[row] ?? 0
    }
  }
  return { top, numbers, draws, primitives }
}

function childOf({ path, children }: Scope, name: string): Scope {
  const child = children.get(name) ?? {
    path: [...path, name],
    children: new Map(),
    gpuNs: new Map(),
  }
  children.set(name, child)
  return child
}

/** Its own, or else those of the scopes inside it. */
function changesIn(scope: Scope, top: Scope): Change[] {
  const { path, gpuNs, children } = scope
  const indices = [...gpuNs.keys()]
  if (CHORES.includes(path.at(-1)!) || indices.length < FEWEST_FRAMES) return []
  const period = indices.reduce(
    (most, index, at) => Math.max(most, index - indices[at - 1] || 1),
    1,
  )
  const [first, last] = [indices[0], indices.at(-1)!]
  const [framesBefore, framesAfter] = [first, top.gpuNs.size - 1 - last]
  const isLong = (framesAway: number) => framesAway >= PERIODS_AWAY * period
  // One that both comes and goes has only passed through the view.
  const hasAppeared = isLong(framesBefore) && framesAfter < period
  const hasGone = isLong(framesAfter) && framesBefore < period
  if (!hasAppeared && !hasGone) {
    return [...children.values()].flatMap((child) => changesIn(child, top))
  }
  // The median, since a first draw includes compiling.
  const shares = indices.map((index) => gpuNs.get(index)! / top.gpuNs.get(index)! || 0)
  const share = shares.sort((a, b) => a - b)[shares.length >> 1]
  return [
    hasAppeared
      ? { verb: 'appeared', index: first, path, share }
      : { verb: 'went', index: last + 1, path, share },
  ]
}

function inWords(changes: Change[]): string {
  const parts = (['appeared', 'went'] as const).flatMap((verb) => {
    const names = changes.filter((each) => each.verb === verb).map(({ path }) => path.join(' > '))
    const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : ''
    return names.length > 0 ? `${names.slice(0, MAX_NAMED).join(', ')}${more} ${verb}` : []
  })
  return parts.join('; ')
}

/** More of the same materials make no new scope, but a lasting step in the count of draws. */
function stepInDraws(draws: number[]): Step | null {
  for (const [counts, isRise] of [
    [draws, true],
    [[...draws].reverse(), false],
  ] as const) {
    const leastFrom = [...counts]
    for (let at = counts.length - 2; at >= 0; at--) {
      leastFrom[at] = Math.min(counts[at], leastFrom[at + 1])
    }
    let most = 0
    for (let at = 0; at <= counts.length - FEWEST_FRAMES; most = Math.max(most, counts[at++])) {
      if (at < FEWEST_FRAMES || leastFrom[at] < Math.max(2 * most, most + LEAST_MORE_DRAWS))
        continue
      const index = isRise ? at : counts.length - at
      return {
        index,
        what: `its draws went from ${draws[index - 1]} to ${draws[index]}`,
        isGrowth: isRise,
      }
    }
  }
  return null
}

/** One more object of a material that was there, or a model in place of its stand-in. */
function costlyStep(name: string, counts: number[], frameNs: number[]): Step | null {
  const index = counts.findIndex((count) => count !== counts[0])
  const after = counts.slice(index)
  const isLasting =
    Math.min(index, after.length) >= FEWEST_FRAMES && after.every((count) => count === after[0])
  if (!isLasting) return null
  const ratio = median(frameNs.slice(index)) / median(frameNs.slice(0, index))
  const isGrowth = after[0] > counts[0]
  const isCostly = (isGrowth ? ratio : 1 / ratio) >= LEAST_TIME_RATIO
  return isCostly
    ? { index, what: `its ${name} went from ${counts[0]} to ${after[0]}`, isGrowth }
    : null
}
