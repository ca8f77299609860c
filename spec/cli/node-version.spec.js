// The versions of Node that the package admits, which its dependencies, set-up and docs must agree on.
import { readFileSync } from 'node:fs'
import semver from 'semver'
import { admits } from '../../scripts/node-version.mjs'
import { ROOT } from '../support/cli.js'

const read = (name) => readFileSync(`${ROOT}/${name}`, 'utf8')
const range = JSON.parse(read('package.json')).engines.node
const { packages } = JSON.parse(read('package-lock.json'))
const VERSIONS = Array.from(
  { length: 14 * 30 },
  (_, at) => `${18 + (at % 14)}.${Math.floor(at / 14)}.0`,
)
const ADMITTED = VERSIONS.filter((version) => semver.satisfies(version, range))

test('no dependency of the published package refuses one', () => {
  const refusals = Object.entries(packages).flatMap(([name, { dev, engines }]) => {
    const refused = ADMITTED.find((version) => !semver.satisfies(version, engines?.node ?? '*'))
    return !dev && refused ? `${name} refuses ${refused}` : []
  })
  expect(refusals).toEqual([])
  expect(packages[''].engines.node).toBe(range)
})

test('the set-up admits the same ones', () => {
  expect(VERSIONS.filter((version) => admits(range, version))).toEqual(ADMITTED)
})

test('the README names them, and the CI recipe uses one', () => {
  const least = range.split(' || ').map((part) => `${part.replace(/^\D+|(\.0)+$/g, '')}+`)
  expect(read('README.md')).toContain(`Node ${least.slice(0, -1).join(', ')} or ${least.at(-1)}`)
  const [, major] = /node-version: (\d+)/.exec(read('docs/ci.md'))
  expect(semver.intersects(major, range)).toBe(true)
})
