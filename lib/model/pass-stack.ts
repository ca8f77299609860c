// WebGPU's passes as measured (see pass-times.ts), to and from the stack that a recording holds.

import { Coverage } from './coverage.js'
import type { Job } from './job.js'
import {
  appendInFinishOrder,
  isEstimate,
  leavesOf,
  sortedByFinish,
  sumParents,
  timedLeaves,
  trueEndNs,
  unionNs,
} from './pass-times.js'
import { rootRows, type Recording, type Root } from './recording.js'
import { appendSorted } from './sort-scopes.js'
import { Spans } from './spans.js'

/** Lays the scopes end to end, and moves their true times into the roots. */
export function* stack(measured: Recording): Job<Recording> {
  const { spans: source } = measured
  const spans = new Spans(source.length)
  const cpuSpans = new Spans(source.length)
  const roots: Root[] = []
  // Siblings never overlap on the CPU. With the end added, one of no length goes before its neighbour.
  const issueKeyOf = (row: number) => source.cpuStartNs[row] + source.cpuEndNs[row]
  let atNs = 0
  for (const [root, first] of rootRows(measured)) {
    const startNs = Math.max(atNs, source.gpuStartNs[first])
    const passNs: number[] = []
    atNs = startNs
    spans.appendTree(source, first, 0, 0)
    for (let row = first; row < spans.length; row++) {
      spans.gpuStartNs[row] = atNs
      if (spans.size[row] > 1) continue
      atNs += source.gpuNs(row)
      spans.gpuEndNs[row] = atNs
      passNs.push(source.gpuStartNs[row] - startNs, source.passLengthsNs()[row])
    }
    for (let row = first; row < spans.length; row++) {
      spans.gpuEndNs[row] = spans.gpuEndNs[row + spans.size[row] - 1]
    }
    const gpuPlaces = appendSorted(cpuSpans, source, first, issueKeyOf)
    roots.push({
      ...root,
      addedNs: source.gpuNs(first),
      busyNs: unionNs(source, timedLeaves(source, first, root.kind !== 'frame')),
      passNs,
      gpuPlaces: gpuPlaces.some((place, index) => place !== index) ? gpuPlaces : undefined,
    })
    yield
  }
  const isReordered = roots.some(({ gpuPlaces }) => gpuPlaces)
  return { ...measured, spans, cpuSpans: isReordered ? cpuSpans : undefined, roots }
}

/** The reverse, for statistics. A recording without overlap is returned as it is. */
export function* unstack(recording: Recording): Job<Recording> {
  if (!recording.overlaps) return recording
  let spans = new Spans(recording.spans.length)
  const lengthsNs = spans.passLengthsNs()
  for (const [{ passNs }, first] of rootRows(recording)) {
    spans.appendTree(recording.spans, first, 0, 0)
    const rootStartNs = spans.gpuStartNs[first]
    const leaves = leavesOf(spans, first)
    const hasTrueTimes = passNs?.length === 2 * leaves.length
    leaves.forEach((row, index) => {
      const addedNs = spans.gpuNs(row)
      lengthsNs[row] = hasTrueTimes ? passNs[2 * index + 1] : addedNs
      if (hasTrueTimes) spans.gpuStartNs[row] = rootStartNs + passNs[2 * index]
      spans.gpuEndNs[row] = spans.gpuStartNs[row] + addedNs
    })
    yield
  }
  if (recording.roots.some(isStackedByStart)) spans = billByFinish({ ...recording, spans })
  const measured = { ...recording, spans, cpuSpans: undefined }
  for (const [{ kind }, first] of rootRows(measured)) {
    sumParents(spans, first, kind === 'frame')
    yield
  }
  return measured
}

/** The stack as it would be saved now, whichever release saved it. */
export function* restack(recording: Recording): Job<Recording> {
  const isOutdated = recording.overlaps && recording.roots.some(isStackedByStart)
  return isOutdated ? yield* stack(yield* unstack(recording)) : recording
}

/** Release 0.1 gave shared time to the pass that started first, and kept the order of encoding. */
export function isStackedByStart({ addedNs }: Root): boolean {
  return addedNs === undefined
}

/** Works out the added times and the order of such roots from their true times. */
function billByFinish(recording: Recording): Spans {
  const { spans: source } = recording
  const outdatedLeaves = [...rootRows(recording)].flatMap(([root, first]) =>
    isStackedByStart(root) ? timedLeaves(source, first, true) : [],
  )
  const coverage = new Coverage()
  const ranks = new Uint32Array(source.length)
  sortedByFinish(source, outdatedLeaves).forEach((row, index) => {
    const startNs = source.gpuStartNs[row]
    const endNs = trueEndNs(source, row)
    const addedNs = isEstimate(source.name[row]) ? endNs - startNs : coverage.add(startNs, endNs)
    source.gpuEndNs[row] = startNs + addedNs
    ranks[row] = index + 1
  })
  const spans = new Spans(source.length)
  for (const [, first] of rootRows(recording)) {
    appendInFinishOrder(spans, source, first, (leaf) => ranks[leaf] || undefined)
  }
  return spans
}
