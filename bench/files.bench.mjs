import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT } from '../scripts/set-up.mjs'
import { madeUpCapture } from './made-up-capture.mjs'
import { median, ratios } from './support.mjs'

const ROUNDS = 7
const BIN = `${ROOT}bin/webgl-profiler.js`
const PARSE = "const json = JSON.parse(fs.readFileSync('in.json', 'utf8'))"
const REWRITE = `${PARSE}; fs.writeFileSync('out.json', JSON.stringify(json))`

/** The wall time and peak memory of a whole Node process. */
function measure(cwd, args) {
  const startMs = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['-r', './peak.cjs', ...args], {
    cwd,
    encoding: 'utf8',
  })
  if (status !== 0) throw new Error(stderr)
  return { ms: performance.now() - startMs, kb: Number(/peak (\d+)/.exec(stderr)[1]) }
}

const JOBS = [
  { command: ['report', 'in.json'], baseline: PARSE, beside: 'parse', atMost: 3 },
  { command: ['validate', 'in.json'], baseline: PARSE, beside: 'parse', atMost: 2 },
  {
    command: ['merge', 'in.json', '-o', 'out.json'],
    baseline: REWRITE,
    beside: 'parse and stringify',
    atMost: 2,
  },
  {
    command: ['merge', 'in.json', '--concat', '-o', 'out.json'],
    baseline: REWRITE,
    beside: 'parse and stringify',
    atMost: 2,
  },
]

export default function (result) {
  const folder = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  // Linux carries the parent's peak over to a child's maxRSS, but not to its VmHWM.
  writeFileSync(
    join(folder, 'peak.cjs'),
    `process.on('exit', () => console.error('peak', process.platform === 'linux'
      ? /VmHWM:\\s*(\\d+)/.exec(require('fs').readFileSync('/proc/self/status', 'utf8'))[1]
      : process.resourceUsage().maxRSS))`,
  )
  const [small, large] = [100_000, 1_000_000].map((events) => madeUpCapture(events / 400))
  const rounds = (text, sides) => {
    writeFileSync(join(folder, 'in.json'), text)
    const runs = Array.from({ length: ROUNDS }, () => sides.map((args) => measure(folder, args)))
    return (side, figure) => runs.map((run) => run[side][figure])
  }
  try {
    for (const { command, baseline, beside, atMost } of JOBS) {
      const name = command.filter((word) => !/\.json$|^-o$/.test(word)).join(' ')
      const of = rounds(large, [
        [BIN, ...command],
        ['-e', baseline],
      ])
      const detail = `${Math.round(median(of(0, 'ms')))} ms / ${Math.round(median(of(1, 'ms')))} ms`
      result(
        `${name}, a million events / ${beside}: time`,
        median(ratios(of(0, 'ms'), of(1, 'ms'))),
        { atMost, detail },
      )
      result(`${name}: peak memory`, median(ratios(of(0, 'kb'), of(1, 'kb'))), { atMost })
      const smallMs = median(rounds(small, [[BIN, ...command]])(0, 'ms'))
      result(`${name}: time for a million events / for 100,000`, median(of(0, 'ms')) / smallMs, {
        atMost: 10,
      })
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
