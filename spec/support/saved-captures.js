// Raw captures of the library pages, as files. Interpreting one needs no browser.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { gunzipSync, gzipSync } from 'node:zlib'
import { History } from '../../lib/model/history.js'
import { callersIn, originsIn } from '../../lib/model/scope-log.js'
import { readTreeBatch, TreeBatchWriter } from '../../lib/model/tree-batch.js'
import { wholeLine } from '../../lib/views/scope-facts.js'
import { ROOT } from './cli.js'

const FOLDER = `${ROOT}/spec/names/captures`
const pathOf = (page) => `${FOLDER}/${page.replace(/[?&=]/g, '-')}.json.gz`
const keyOf = (caller) => JSON.stringify(caller)
const sourcesOf = ({ stages }) => stages.map(({ source }) => source)

/** With what `code` knows of it. Its samples and the libraries' own shaders are left out. */
export function saveCapture(page, { snapshot, session, ...raw }, code) {
  const trees = new TreeBatchWriter()
  for (const { block, tree, row } of snapshot.trees()) trees.add({ ...block, trees: tree + 1 }, row)
  const all = raw.scopeLog.flatMap(({ shader }) => (shader ? [sourcesOf(shader)] : []))
  const shaderLines = {}
  const scopeLog = raw.scopeLog.map((entry, index) => {
    if (!entry.shader) return entry
    const line = code.findShader(sourcesOf(entry.shader), all)
    if (line) shaderLines[sourcesOf(entry.shader)] = line
    const stages = entry.shader.stages.map(({ stage }) => ({ stage, source: `// ${index}` }))
    return line ? entry : { shader: { stages } }
  })
  const frames = Object.fromEntries(
    callersIn(scopeLog).map((each) => [keyOf(each), code.frameOf(each)]),
  )
  const snippets = Object.fromEntries(
    originsIn(scopeLog)
      .flatMap((origin) => origin.snippets ?? [])
      .map((snippet) => [snippet.text, code.findSnippet(snippet)]),
  )
  const ownLines = [...Object.values(frames), ...Object.values(snippets)].filter(
    (frame) => frame && !frame.isLibrary,
  )
  const makings = Object.fromEntries(ownLines.map((line) => [wholeLine(line), code.makingAt(line)]))
  const capture = {
    ...raw,
    scopeLog,
    snapshot: { ...snapshot, trees: trees.finish() },
    session: { ...session, samples: undefined },
  }
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(
    pathOf(page),
    gzipSync(JSON.stringify({ capture, frames, shaderLines, snippets, makings })),
  )
}

export function loadCapture(page) {
  const { capture, frames, shaderLines, snippets, makings } = JSON.parse(
    gunzipSync(readFileSync(pathOf(page))),
  )
  const history = new History(Infinity, 0)
  readTreeBatch(capture.snapshot.trees, history)
  const snapshot = { ...capture.snapshot, ...history.snapshot(), tailNs: NaN, stopNs: NaN }
  const code = {
    frameOf: (caller) => frames[keyOf(caller)],
    findShader: (sources) => shaderLines[sources],
    findShaderLines: () => [],
    findSnippet: ({ text }) => snippets[text],
    makingAt: (line) => makings[wholeLine(line)],
    notes: () => [],
  }
  return { raw: { ...capture, snapshot }, code }
}
