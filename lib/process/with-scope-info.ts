// Gives a recording its names, and what is known of each scope: where it is drawn, with what, and to what.

import { ROWS_PER_STEP, type Job } from '../model/job.js'
import { madeOf } from '../model/origin.js'
import type { Recording } from '../model/recording.js'
import type { Place, ScopeInfo, Shader } from '../model/scope-info.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import type { Spans } from '../model/spans.js'
import { toStack, type CodeLookup } from '../model/stack.js'
import type { Cause } from '../model/stalls.js'
import type { RowNames, ScopeNode } from './row-names.js'

/** The root that holds everything, in a recording that has no frames. The page doesn't know of it. */
const PROFILE = 'profile'

export interface Named {
  recording: Recording

  /** Of the scopes that it has a place for, as the page knows them. */
  pagePaths: string[][]
}

/** Its scopes are renamed in place. */
export function* withScopeInfo(
  recording: Recording,
  log: ScopeLogEntry[],
  code: CodeLookup,
  names: RowNames,
): Job<Named> {
  const isUnderRoot = recording.roots[0].kind === PROFILE
  const top = isUnderRoot ? { ...names.top, children: new Map([[PROFILE, names.top]]) } : names.top

  const kept = new Set<ScopeNode>()
  yield* visitRows(recording.spans, top, (node) => node?.parent && kept.add(node))
  const logged = [...kept].flatMap(({ place }) => place ?? [])
  const shaders = shadersAt(new Set(logged.flatMap((place) => place.shaders ?? [])), log, code)
  names.settle([...kept], ({ place }) => shaders.get(place?.shaders?.[0] ?? -1)?.writtenAt)
  for (const spans of new Set([recording.spans, recording.cpuSpans ?? recording.spans])) {
    yield* visitRows(spans, top, (node, row) => {
      spans.name[row] = node?.name ?? names.nameOf(spans.name[row])
    })
  }

  const indices = new Map([...shaders.keys()].map((loggedIndex, index) => [loggedIndex, index]))
  const places: Place[] = []
  for (const { callers, origins, materialOrigins, path, shaders: used, ...details } of logged) {
    const ofMaterials = materialOrigins?.map((each) => madeOf({ callers, origins: each }, code))
    const made = madeOf({ callers, origins }, code)
    places.push({
      ...details,
      ...(used && { shaders: used.flatMap((old) => indices.get(old) ?? []) }),
      path: [...(isUnderRoot ? [PROFILE] : []), ...names.pathOf(path)],
      stack: toStack(callers.map((caller) => code.frameOf(caller))),
      ...(!made.madeAt && ofMaterials?.length === 1 ? ofMaterials[0] : made),
      ...(ofMaterials && { materialsAt: ofMaterials.map(({ madeAt }) => madeAt?.[0] ?? null) }),
    })
    yield
  }
  const facts = recording.facts!
  for (const cause of Object.values(facts.causes ?? {})) nameCause(cause, names)
  for (const failed of facts.failedDraws ?? []) failed.path &&= names.pathOf(failed.path)
  const scene = { ...ofWholeContext(log, code), places, shaders: [...shaders.values()] }
  return {
    recording: {
      ...recording,
      facts: { ...facts, scene, notes: [...facts.notes, ...code.notes()] },
    },
    pagePaths: logged.map(({ path }) => path),
  }
}

/** A program goes by the row of its first draw. */
export function nameCause(cause: Cause, names: RowNames): void {
  const { firstPath, path, subject } = cause
  if (!firstPath || !path) return
  Object.assign(cause, { firstPath: names.pathOf(firstPath), path: names.pathOf(path) })
  cause.subject = subject === firstPath.at(-1) ? cause.firstPath!.at(-1)! : names.nameOf(subject)
}

/** Visits each row, parents first, with its node if it has one. */
function* visitRows(
  spans: Spans,
  top: ScopeNode,
  visit: (node: ScopeNode | undefined, row: number) => void,
): Job<void> {
  const open: { node: ScopeNode | undefined; end: number }[] = [{ node: top, end: Infinity }]
  for (let row = 0; row < spans.length; row++) {
    while (open.at(-1)!.end <= row) open.pop()
    const node = open.at(-1)!.node?.children.get(spans.name[row])
    if (spans.size[row] > 1) open.push({ node, end: row + spans.size[row] })
    visit(node, row)
    if (row % ROWS_PER_STEP === 0) yield
  }
}

/** By their indices in the log, each with where the user wrote it. */
function shadersAt(
  indices: Set<number>,
  log: ScopeLogEntry[],
  code: CodeLookup,
): Map<number, Shader> {
  const logged = log.flatMap((entry) => ('shader' in entry ? entry.shader : []))
  const used = [...indices].filter((index) => index < logged.length)
  const sources = used.map((index) => logged[index].stages.map(({ source }) => source))
  return new Map(
    used.map((index, position) => {
      const writtenAt = code.findShader(sources[position], sources)
      const stages = logged[index].stages.map((stage) => {
        const written = code.findShaderLines(stage.source)
        return written.length > 0 ? { ...stage, written } : stage
      })
      return [index, { ...logged[index], stages, ...(writtenAt && { writtenAt }) }]
    }),
  )
}

function ofWholeContext(
  log: ScopeLogEntry[],
  code: CodeLookup,
): Omit<ScopeInfo, 'places' | 'shaders'> {
  const context = log.find((entry) => 'context' in entry)?.context
  const contextAt = context && madeOf(context, code).madeAt
  const missing = new Set(
    log.flatMap((entry) => ('missingCalls' in entry ? entry.missingCalls : [])),
  )
  return {
    canvas: log.findLast((entry) => 'canvas' in entry)?.canvas ?? null,
    ...(contextAt && { contextAt }),
    ...(missing.size > 0 && { missingCalls: [...missing] }),
  }
}
