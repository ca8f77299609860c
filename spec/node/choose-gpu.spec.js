// Machines that we don't have, as stand-ins that answer by the flags that they are started with.
import { chooseGpu } from '../../lib/node/browser/choose-gpu.js'
import { judgeWebGPU } from '../../lib/node/browser/diagnose-webgpu.js'
import { mergeFlags, planFlags } from '../../lib/node/browser/flags.js'
import { hasGpuDevice } from '../../lib/node/browser/machine.js'
import { useFolder } from '../support/cli.js'

const folder = useFolder()
const DESKTOP = { platform: 'linux', hasDisplay: true, hasGpuDevice: true }
const SERVER = { ...DESKTOP, hasDisplay: false }
const GPU = { webgl: 'ANGLE (AMD Radeon)', hasTimer: true, webgpu: 'amd rdna-3', draws: true }
const WEBGL_ONLY = { ...GPU, webgpu: 'google swiftshader' }
const SOFTWARE = { ...WEBGL_ONLY, webgl: 'ANGLE (Mesa, llvmpipe)' }
const CRASH = { error: new Error('crashed') }

/** The back ends that were started, of which the last is the one that was kept. */
async function startsOn(machine, backEnds, choice = { webgpu: true }) {
  const started = []
  const running = new Set()
  const { browser, isFallback } = await chooseGpu(planFlags(choice, machine), choice.webgpu, {
    async start(flags) {
      expect(running.size).toBe(0)
      const name = /--use-angle=(\S+)/.exec(flags.join(' '))?.[1] ?? 'default'
      started.push(name)
      const browser = { ...(backEnds[name] ?? SOFTWARE) }
      if (browser.error) throw browser.error
      running.add(browser)
      return browser
    },
    close: async (browser) => running.delete(browser),
    probeWebGL: async ({ webgl, hasTimer }) => webgl && { renderer: webgl, hasTimer },
    probeWebGPU: async ({ webgpu }) => webgpu,
    drawsFrames: async ({ draws }) => draws,
  })
  expect([...running]).toEqual([browser])
  expect(isFallback).toBe(started.length > 1 && started.at(-1) === 'swiftshader')
  return started.join(' ')
}

test.each([
  ['a desktop whose default has it all', DESKTOP, { default: GPU }, 'default'],
  ['a desktop that needs Vulkan', DESKTOP, { default: WEBGL_ONLY, vulkan: GPU }, 'default vulkan'],
  ['a server with Vulkan', SERVER, { vulkan: GPU }, 'vulkan'],
  ['a server without', SERVER, { vulkan: CRASH, 'gl-egl': WEBGL_ONLY }, 'vulkan default gl-egl'],
  ['a server with no driver', SERVER, {}, 'vulkan default gl-egl swiftshader'],
  ['a server with no GPU', { ...SERVER, hasGpuDevice: false }, {}, 'default swiftshader'],
  ['a Mac', { platform: 'darwin' }, { default: { ...WEBGL_ONLY, hasTimer: false } }, 'default'],
])('%s', async (_, machine, backEnds, expected) => {
  expect(await startsOn(machine, backEnds)).toBe(expected)
})

test.each([
  ['crashes', CRASH],
  ['has no WebGL', { ...GPU, webgl: null }],
  ['is software', SOFTWARE],
  ['has no timer', { ...GPU, hasTimer: false }],
  ['shows no frames', { ...GPU, draws: false }],
  ['gains nothing', WEBGL_ONLY],
])('WebGL keeps its GPU where Vulkan %s', async (_, vulkan) => {
  expect(await startsOn(DESKTOP, { default: WEBGL_ONLY, vulkan })).toBe('default vulkan default')
})

test('Vulkan is not tried for a WebGPU that nobody wants', async () => {
  expect(await startsOn(DESKTOP, { default: WEBGL_ONLY, vulkan: GPU }, {})).toBe('default')
})

test("a browser that can't start by default is not tried further", async () => {
  await expect(startsOn(DESKTOP, { default: CRASH, vulkan: GPU })).rejects.toThrow('crashed')
})

test("the user's back end is the only one", async () => {
  const choice = { webgpu: true, browserArg: ['--use-angle=gl'] }
  expect(await startsOn(DESKTOP, { vulkan: GPU }, choice)).toBe('gl')
  expect(await startsOn(DESKTOP, {}, { ...choice, software: true })).toBe('gl')
})

test('each platform gets the flags that its GPU needs', () => {
  const first = (machine) => planFlags({}, machine).candidates[0].flags
  const edge = '--edge-skip-compat-layer-relaunch'
  expect(first({ platform: 'win32' })).toEqual(['--enable-gpu', '--ignore-gpu-blocklist', edge])
  expect(planFlags({ software: true }, { platform: 'win32' }).lastResort).toContain(edge)
  expect(first({ platform: 'darwin' })).toEqual(['--enable-gpu', '--ignore-gpu-blocklist'])
  expect(first(SERVER)).toContain('--enable-features=Vulkan')
})

test("lists of features are joined, and the user's side wins", () => {
  const ours = ['--a=1', '--b', '--enable-features=A,B', '--disable-features=C,D']
  const theirs = ['--a=2', '--enable-features=C', '--enable-features=E:x=1', '--disable-features=A']
  expect(mergeFlags(ours, theirs)).toEqual([
    '--b',
    '--a=2',
    '--enable-features=B,C,E:x=1',
    '--disable-features=D,A',
  ])
})

test.each([
  ['dri/renderD128', true],
  ['nvidia0', true],
  ['dxg', true],
  ['dri/card0', false],
  ['null', false],
])('/dev/%s is a GPU: %s', (node, expected) => {
  folder.write(node, '')
  expect(hasGpuDevice(folder.path())).toBe(expected)
})

test.each([
  [{ growth: 3.9 }, 'reliable'],
  [{ growth: 1.1 }, 'unreliable'],
  [{ growth: null }, 'unreliable'],
  [{ growth: null, timestamps: false }, 'unavailable'],
])('WebGPU with %j is %s', (figures, verdict) => {
  const judged = judgeWebGPU({ adapter: 'apple metal-3', timestamps: true, ...figures })
  expect(judged).toMatchObject({ verdict, software: false })
})
