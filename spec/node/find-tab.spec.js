import { chooseTab } from '../../lib/node/open-tab/find-tab.js'
import { shareableAddress } from '../../lib/node/shareable-name.js'
import { useFolder } from '../support/cli.js'

const folder = useFolder()
const TABS = [
  { url: 'http://localhost:5173/', title: 'My Map' },
  { url: 'http://localhost:5173/admin?t=hush', title: 'My Map: admin' },
  {
    url: 'https://me:hush@example.test/caf%C3%A9?state=hush',
    title: 'example.test/café?state=hush',
  },
]

function refusal(text) {
  try {
    chooseTab(TABS, text)
  } catch (error) {
    return [error.message, ...error.tabLines]
  }
}

test.each([
  ['ADMIN', 1],
  ['café', 2],
  ['my map', 0],
  ['localhost:5173', 0],
])('"%s" is tab %i', (text, index) => {
  expect(chooseTab(TABS, text)).toBe(TABS[index])
})

test('no match lists every tab, and several list those, with no secrets', () => {
  const lines = [
    'http://localhost:5173/  "My Map"',
    'http://localhost:5173/admin?…  "My Map: admin"',
  ]
  expect(refusal('globe')).toEqual([
    expect.stringContaining('no open tab has "globe"'),
    ...lines,
    'https://example.test/caf%C3%A9?…',
  ])
  expect(refusal('map')).toEqual([expect.stringContaining('2 tabs have "map"'), ...lines])
})

test.each([
  ['https://a.test/reset/9f8e7d6c5b4a39281706f5e4/go#hush', 'https://a.test/reset/…/go#…'],
  ['https://a.test/app;jsessionid=hush', 'https://a.test/app'],
  ['file:///home/someone/game/index.html', 'index.html'],
  ['data:text/html,hush', 'data:…'],
  ['about:blank', 'about:blank'],
  ['', ''],
])('%s is shown as "%s"', (address, shown) => {
  expect(shareableAddress(address)).toBe(shown)
})

test.each([
  ['record', ['--load'], "--load can't be used with --tab"],
  ['record', ['--root', '.'], "--root can't"],
  ['record', ['--runs', '2'], "--runs can't"],
  ['record', ['--viewport', '10x10'], "--viewport can't"],
  ['record', ['--insecure'], "--insecure can't"],
])('%s --tab %j is refused', (command, args, words) => {
  const result = folder.run([command, 'map', '--tab', '--connect', 'ws:', ...args])
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(words) })
})

test('--tab needs --connect', () => {
  expect(folder.run(['record', 'map', '--tab']).stderr).toContain('--tab needs --connect')
})
