// Runs every bench/*.bench.mjs, or those whose names contain an argument. Exits 1 on a missed target.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { ensureOtherBrowsers } from './other-browsers.mjs'
import { fail, ROOT, setUp } from './set-up.mjs'

await setUp()
const { missing, advice } = await ensureOtherBrowsers()
if (missing.length > 0) console.error(advice)
const wanted = process.argv.slice(2)
const files = readdirSync(`${ROOT}bench`).filter(
  (name) =>
    name.endsWith('.bench.mjs') &&
    (wanted.length === 0 || wanted.some((part) => `/${name}`.includes(part))),
)
if (files.length === 0) fail(`No benchmark matches ${wanted.join(' or ')}.`)

const number = (value) => String(Number(value.toPrecision(4)))

/** Prints one figure. With `atLeast` or `atMost`, it is a target. */
function result(
  what,
  value,
  { unit = '×', atLeast = -Infinity, atMost = Infinity, detail = '' } = {},
) {
  const bounds = [atLeast > -Infinity && `≥ ${atLeast}`, atMost < Infinity && `≤ ${atMost}`].filter(
    Boolean,
  )
  const isMet = value >= atLeast && value <= atMost
  if (!isMet) process.exitCode = 1
  const mark = isMet ? (bounds.length > 0 ? 'ok  ' : '    ') : 'MISS'
  console.log(
    `${mark} ${what.padEnd(66)} ${(number(value) + unit).padStart(10)}  ${bounds.join(', ').padEnd(15)} ${detail}`,
  )
}

if (files.length === 1) {
  const machine = `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`
  console.log(`\n${files[0]} (${machine})`)
  await (await import(`../bench/${files[0]}`)).default(result)
} else {
  // Each has a process of its own, so that one which throws costs only its own figures.
  const passes = (name) =>
    spawnSync(process.execPath, [process.argv[1], `/${name}`], { stdio: 'inherit' }).status === 0
  const missed = files.filter((name) => !passes(name))
  if (missed.length > 0) {
    console.log(`\nThese missed a target, or failed: ${missed.join(', ')}`)
    process.exitCode = 1
  }
}
