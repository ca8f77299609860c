// What --html refuses, and what its file holds for a reader with no script.
import { existsSync } from 'node:fs'
import { useFolder } from '../support/cli.js'
import { plannedProfile } from '../support/planned-profile.js'

const folder = useFolder()

test.each([
  [['report', '--html', 'a.json', 'b.json'], /--html.*must name the page to write/],
  [['report', 'profile', '--html', './profile'], /--html \.\/profile would overwrite profile/],
  [['record', 'app.html?fast', '--html', 'app.html'], /would overwrite app\.html/],
  [['compare', 'b.html', 'app.html', '--html', 'app.html'], /would overwrite app\.html/],
  [['diff', 'a.json', 'b.json', '--html', 'none/page.html'], /can't write none\/page\.html/],
])('%j is refused, and loses nothing', (args, message) => {
  const names = ['a.json', 'b.json', 'profile', 'app.html']
  for (const name of names) folder.write(name, plannedProfile())
  expect(folder.run(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
  for (const name of names) expect(folder.read(name)).toBe(JSON.stringify(plannedProfile()))
})

test('the page changes neither what is printed nor the status', () => {
  folder.write('base.json', plannedProfile())
  folder.write('head.json', plannedProfile({ waterMs: 7 }))
  for (const args of [
    ['report', 'base.json', '--json'],
    ['diff', 'base.json', 'head.json', '--budget', 'frame=1'],
  ]) {
    const { status, stdout } = folder.run(args)
    expect(folder.run([...args, '--html', `${args[0]}.html`])).toMatchObject({ status, stdout })
    expect(existsSync(folder.path(`${args[0]}.html`))).toBe(true)
  }
})

test('a preview that runs no script still has the verdict and the findings', () => {
  folder.run(['report', folder.write('in.json', plannedProfile()), '--html', 'page.html'])
  const markup = folder.read('page.html').split('<script')[0]
  expect(markup).toMatch(/<h1>Waiting for the display.*\n[^]*Compiling &quot;Boss&quot;/)
  expect(markup).not.toContain('<img')
})

test("a comparison's heading is the check that failed", () => {
  const head = plannedProfile()
  const { memory } = head.profiles[0].webglProfiler
  memory.bytes = memory.peakBytes = memory.totals[0][1] = 2 ** 30
  const sides = [folder.write('base.json', plannedProfile()), folder.write('head.json', head)]
  folder.run(['diff', ...sides, '--fail-on', 'gpu,counts,memory', '--html', 'page.html'])
  expect(folder.read('page.html')).toContain('<h1>Memory went up</h1>')
})

test('keeping up with the display is said of one size and pixel ratio', () => {
  const profile = plannedProfile()
  profile.profiles[0].webglProfiler.scene.canvas = { width: 800, height: 600, pixelRatio: 1.5 }
  const { stdout } = folder.run(['report', folder.write('in.json', profile), '--html', 'page.html'])
  for (const text of [stdout, folder.read('page.html')]) {
    expect(text).toContain('keeps up with the display at 800×600 pixels, pixel ratio 1.5.')
  }
})
