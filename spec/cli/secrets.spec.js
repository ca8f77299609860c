import { readFileSync } from 'node:fs'
import { ROOT, useFolder } from '../support/cli.js'

const folder = useFolder()
const KEY = 'hush7ZxK2mVb9TfW4hLp8RcY3'
const fixture = (name) => `${ROOT}/spec/fixtures/a48e28a-${name}.speedscope.json`
const reportOf = (path) => JSON.parse(folder.run(['report', path, '--json']).stdout).recordings

test("an earlier release's file loses its secrets, and its rows stay apart in every run", () => {
  const file = JSON.parse(readFileSync(fixture('sync-two-runs'), 'utf8'))
  const [clean] = reportOf(fixture('sync-two-runs'))
  const [first, second] = new Set(clean.scopes.slice(1).map(({ path }) => path.at(-1)))
  const signed = JSON.stringify(file)
    .replaceAll(JSON.stringify(first), '"sea.png?id=1&sig=hush"')
    .replaceAll(JSON.stringify(second), '"sea.png?id=2&sig=hush"')
    .replaceAll('"file":"', `"file":"s/${KEY}/`)
    .replaceAll('"timer":', `"context":"iframe ${KEY} canvas 1","timer":`)
  folder.write('old.json', signed.replaceAll(JSON.stringify(file.name), '"a.html?ticket=hush"'))
  for (const [index, args] of [['--redact'], ['--to', 'trace'], ['--to', 'folded']].entries()) {
    expect(folder.run(['convert', 'old.json', '-o', `${index}.out`, ...args]).status).toBe(0)
    expect(folder.read(`${index}.out`)).not.toContain('hush')
  }
  const names = { [first]: 'sea.png', [second]: 'sea.png #2' }
  const rows = ({ scopes }) =>
    scopes.map(({ path, gpuMs }) => [path.map((n) => names[n] ?? n), gpuMs])
  expect(reportOf('0.out').map(rows)).toEqual(reportOf(fixture('sync-two-runs')).map(rows))
})

test("an error's text loses its keys and folders", () => {
  const errors = JSON.stringify([{ message: `No ${KEY} in /home/hush/main.rs:3`, stack: [] }])
  const text = JSON.stringify(JSON.parse(readFileSync(fixture('leak'), 'utf8')))
  folder.write('old.json', text.replaceAll('"timer":', `"errors":${errors},"timer":`))
  folder.run(['convert', 'old.json', '-o', 'new.json'])
  expect(folder.read('new.json')).toContain('No … in main.rs:3')
})

test('a mistyped path is shown whole, and an address is not', () => {
  const path = `/nowhere/${KEY}/a.json`
  expect(folder.run(['report', path]).stderr).toContain(path)
  expect(folder.run(['report', `a.test/${KEY}/a.json`]).stderr).not.toContain(KEY)
})
