// Samples of made-up script.
import { AGENT_URL } from '../../lib/model/code-files.js'
import { readSamples, SAMPLE_MS } from '../../lib/process/script/samples.js'

const URLS = {
  lib: 'http://a.test/node_modules/engine.js',
  agent: AGENT_URL,
  inlined: '',
  native: '',
  wasm: 'wasm://wasm/0a1b2c3d',
}

/**
 * Each frame is milliseconds by stack. A function is the user's unless it is such as `lib:render`.
 * What comes before `draw` is in the gap before the frame.
 */
export function sampled(frames) {
  const nodes = [{ id: 0, callFrame: { functionName: '(root)', lineNumber: -1 }, children: [] }]
  const lines = []
  const nodeOf = (parent, text) => {
    const [functionName, place = text.startsWith('(') ? 'native' : ''] = text.split(':').reverse()
    let node = parent.children.map((id) => nodes[id]).find((each) => each.text === text)
    if (node) return node
    if (!lines.includes(text)) lines.push(text)
    const lineNumber = place === 'native' ? -1 : lines.indexOf(text) + 1
    const url = URLS[place] ?? 'http://a.test/src/app.js'
    node = {
      id: nodes.length,
      text,
      callFrame: {
        functionName,
        url,
        scriptId: place === 'inlined' ? 'agent' : place,
        lineNumber,
        columnNumber: 0,
      },
      children: [],
    }
    parent.children.push(nodes.push(node) - 1)
    return node
  }
  const samples = []
  const entries = frames.map((stacks, frame) => {
    let startMs = samples.length * SAMPLE_MS
    for (const [stack, ms] of Object.entries(stacks)) {
      if (stack === 'draw') startMs = samples.length * SAMPLE_MS
      const { id } = stack.split(' > ').reduce(nodeOf, nodes[0])
      samples.push(...Array(ms / SAMPLE_MS).fill(id))
    }
    return { frame, startMs, endMs: samples.length * SAMPLE_MS, stalls: [] }
  })
  const timeDeltas = samples.map((_, index) => (index > 0 ? SAMPLE_MS * 1000 : 0))
  return { entries, samples: readSamples({ nodes, samples, timeDeltas, startTime: 5e6 }, 5000).all }
}
